#pragma once

#include "models/core/state/state.h"

namespace headgate {

enum class UsageBy { Team, Site, Source };

constexpr auto enumNames(UsageBy) {
    return spelled("team", "site", "source");
}

/// Of the builds that ran, and ended within a span.
struct UsageRow {
    std::string name;
    std::int64_t builds = 0;
    std::int64_t failed = 0;
    Duration builderTime{};
    Duration waited{};
    Duration longestWait{};
    // These only as the history gives it, where each row is of one site and one source.
    Source source = Source::Manual;
    SiteId site;
    std::string givenTeam;
    std::optional<std::string> app; ///< Of an instance that has been removed.

    [[nodiscard]] Duration meanWait() const { return waited / std::max<std::int64_t>(1, builds); }

    [[nodiscard]] Duration meanDuration() const { return builderTime / std::max<std::int64_t>(1, builds); }
};

/// Of the builds that ran, and ended within one step of time.
struct TrendStep {
    Time at;
    std::int64_t builds = 0;
    std::int64_t failed = 0;
    std::int64_t deploys = 0; ///< These succeeded.
    Duration builderTime{};
    std::int64_t pushes = 0; ///< These are the deploys that a push asked for.
    Duration untilLive{};    ///< This sums their times from the request to the end.

    [[nodiscard]] Duration meanDuration() const { return builderTime / std::max<std::int64_t>(1, builds); }

    [[nodiscard]] std::optional<Duration> meanUntilLive() const {
        return pushes > 0 ? std::optional(untilLive / pushes) : std::nullopt;
    }
};

/// Returns one step that holds them all.
inline TrendStep sumOf(const std::vector<TrendStep>& steps) {
    TrendStep sum;
    for (const TrendStep& step : steps) {
        sum = {sum.at,
               sum.builds + step.builds,
               sum.failed + step.failed,
               sum.deploys + step.deploys,
               sum.builderTime + step.builderTime,
               sum.pushes + step.pushes,
               sum.untilLive + step.untilLive};
    }
    return sum;
}

/// Returns a round step that cuts a span into no more than 60 parts.
inline Duration trendStepFor(Duration span) {
    constexpr int mostSteps = 60;
    for (const Duration step :
         std::initializer_list<Duration>{5s, 15s, 1min, 5min, 15min, 30min, 1h, 3h, 6h, 12h, 24h}) {
        if (span <= mostSteps * step) {
            return step;
        }
    }
    return std::chrono::days(7);
}

/// The name of the sum that a row of the history counts for. A site counts for the team that it has now, or
/// would have if it had not been removed.
inline std::string sumNameOf(const State& state, const UsageRow& row, UsageBy by) {
    if (by != UsageBy::Team) {
        return by == UsageBy::Site ? row.name : std::string(nameOf(row.source));
    }
    return state.find(row.site) ? state.teamOf(row.site).name
                                : state.teamNameFor(row.name, row.givenTeam, row.app.value_or(""));
}

/// The most builder time first.
inline std::vector<UsageRow> sumUsage(const State& state, const std::vector<UsageRow>& bySiteAndSource,
                                      UsageBy by) {
    std::map<std::string, UsageRow> sums;
    for (const UsageRow& row : bySiteAndSource) {
        const std::string name = sumNameOf(state, row, by);
        UsageRow& sum = sums.try_emplace(name, UsageRow{name}).first->second;
        sum.builds += row.builds;
        sum.failed += row.failed;
        sum.builderTime += row.builderTime;
        sum.waited += row.waited;
        sum.longestWait = std::max(sum.longestWait, row.longestWait);
    }
    std::vector<UsageRow> rows;
    std::ranges::transform(sums, std::back_inserter(rows), [](const auto& entry) { return entry.second; });
    std::ranges::stable_sort(rows, std::greater(), &UsageRow::builderTime);
    return rows;
}

} // namespace headgate
