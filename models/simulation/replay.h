#pragma once

#include "models/simulation/simulation_result.h"
#include "models/simulation/trace.h"
#include "models/simulation/virtual_run.h"

namespace headgate {

/// The settings under which a trace is replayed. A limit that is not given has its default.
struct Policy {
    std::map<LimitKey, int> limits;

    struct OfSite {
        std::string team;
        Overlap overlap = Overlap::Wait;
    };

    std::map<std::string, OfSite> sites; ///< Any other has the team of its name, and waits.
    std::optional<Overlap> overlap;      ///< For every site.
    std::vector<Window> windows;
    ZoneOffset zoneOffset = noZones;
    bool fifo = false; ///< The unthrottled baseline: only the global cap, and first come first served.

    /// The limits in force, overrides included, and the windows that repeat.
    static Policy of(const State& state, ZoneOffset zoneOffset);
};

struct Replay : SimulationResult {
    struct Start {
        BuildId build;
        std::size_t item = 0; ///< The last that it serves.
        Time at;
    };

    std::vector<Start> starts;        ///< In order; those of one moment by id.
    std::vector<OfSite> peoplesSites; ///< As `sites` and `othersWaits`, but without bulk work.
    Waits peoplesOthersWaits;

    /// With those two in their place, as bulk work waits for its gate whatever the caps.
    [[nodiscard]] SimulationResult withBulkApart() const;

    Waits interactiveWaits;
};

/// Hears of each build as it is requested, with the state once it has been decided.
using RequestWatcher = std::function<void(State&, Time now, std::size_t item, BuildId build)>;

/// Each build runs as long as the last request that it serves.
Replay replay(const Trace& trace, const Policy& policy, const Cancelled& cancelled = {},
              const RequestWatcher& watcher = {});

/// The settings that were tried, and the one to choose.
struct Recommendation {
    struct Trial {
        int siteCap = 0;
        std::optional<int> keepFree;
        std::optional<Overlap> overlap; ///< None for the policy's own.
        std::optional<int> teamCap;
        SimulationResult simulated;
        Duration siteMean{}; ///< The mean of the sites' mean waits, in which every site counts the same.
    };

    std::vector<Trial> trials;
    std::size_t suggested = 0;
    bool changeHelps = true; ///< If not, the suggestion is the policy as it is.
};

/// Sweeps the site cap and lending under the policy's global cap. It suggests the plainest setting whose
/// `siteMean` is within a tenth of the best, among those with which one site cannot hold every builder. On
/// top of that it tries overlaps and team caps, and takes one that gains more than a tenth.
Recommendation recommend(const Trace& trace, const Policy& policy, const Cancelled& cancelled = {});

/// The fewest builders with which 95 % of the requests outside bulk work wait no longer than `p95`. None if
/// no number will do, as other limits bind.
struct BuildersNeeded {
    Duration p95{};
    std::optional<int> forAll;
    std::optional<int> withoutBusiestSite;
};

BuildersNeeded buildersFor(const Trace& trace, const Policy& policy, Duration p95,
                           const Cancelled& cancelled = {});
std::string describe(const BuildersNeeded& needed);

} // namespace headgate
