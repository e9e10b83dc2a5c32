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
    Source source =
        Source::Manual; ///< Only as the history gives it, where each row is of one site and one source.

    [[nodiscard]] Duration meanWait() const { return waited / std::max<std::int64_t>(1, builds); }
};

/// A site counts for the team that it has now. One that has been removed stands alone.
inline std::string teamOfSiteNamed(const State& state, const std::string& name) {
    const Site* site = state.siteNamed(name);
    return site ? state.teamOf(site->id).name : name;
}

/// The most builder time first.
inline std::vector<UsageRow> sumUsage(const State& state, const std::vector<UsageRow>& bySiteAndSource,
                                      UsageBy by) {
    std::map<std::string, UsageRow> sums;
    for (const UsageRow& row : bySiteAndSource) {
        const std::string name = by == UsageBy::Source ? std::string(nameOf(row.source))
                                 : by == UsageBy::Team ? teamOfSiteNamed(state, row.name)
                                                       : row.name;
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
