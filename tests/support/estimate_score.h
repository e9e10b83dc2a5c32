#pragma once

#include "models/simulation/forecast.h"
#include "models/simulation/replay.h"

namespace headgate {

/// How the range that was first estimated for each build that waited compares with when it started. An
/// estimate sees only the builds that had ended by then. A build that got none counts as a miss.
struct EstimateScore {
    struct Tally {
        int waited = 0;
        int within = 0;
        std::vector<Duration> widths;
        std::vector<Duration> waits;

        [[nodiscard]] double share() const { return static_cast<double>(within) / waited; }
    };

    Tally all;
    Tally withoutBusiest;

    explicit EstimateScore(const Trace& trace);
};

} // namespace headgate
