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
};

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
