#pragma once

#include "models/ports/history.h"

namespace headgate {

/// Who held the builders, and who waited, within a span: all that the lanes draw.
struct Lanes {
    /// Builds are coloured by these groups: all others, bulk work, and then the teams that have a colour of
    /// their own.
    static constexpr int others = 0;
    static constexpr int bulk = 1;
    static constexpr int groupCount = 6;
    static constexpr int steps = 240;
    static constexpr int mostBars = 4000;

    struct Bar {
        Build build;
        int lane = 0;
        int group = others;
    };

    using Steps = std::vector<std::array<float, groupCount>>;

    Time from;
    Time to;
    int laneCount = 0;
    std::vector<std::string> teams; ///< From group 2 on.
    std::vector<Bar> bars;
    Steps waiting; ///< The most of each group within each step.
    Steps held; ///< In place of the others where there are too many builds: how many builders each group held
                ///< on average.
    std::vector<AuditEntry> controls; ///< What people did, oldest first.

    /// `finished` is what History::buildsDuring() gives. Teams among `coloured` keep their places, unless a
    /// far busier one needs it.
    static Lanes of(const State& state, Time now, Time from, Time to, const std::vector<Build>& finished,
                    const std::vector<std::string>& coloured);

    /// The sites of the teams, for History::timeShares(), and what that gives.
    [[nodiscard]] std::map<SiteId, int> groupsOfSites(const State& state) const;
    void takeShares(const std::vector<TimeShare>& shares);

    [[nodiscard]] Duration step() const { return std::max<Duration>(1ms, (to - from) / steps); }

    [[nodiscard]] int groupOf(const std::string& team) const;
};

} // namespace headgate
