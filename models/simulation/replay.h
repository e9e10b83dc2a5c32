#pragma once

#include "models/simulation/simulation_result.h"
#include "models/simulation/trace.h"
#include "models/simulation/virtual_run.h"

namespace headgate {

/// The settings under which a trace is replayed. A limit that is not given has its default.
struct Policy {
    std::map<LimitKey, int> limits;
    std::set<std::string> parallelSites;
    bool parallelBranches = false; ///< For every site.
    bool fifo = false; ///< The unthrottled baseline: only the global cap, and first come first served.

    /// The limits in force, overrides included.
    static Policy of(const State& state);
};

struct Replay : SimulationResult {
    struct Start {
        BuildId build;
        std::size_t item = 0; ///< The last that it serves.
        Time at;
    };

    std::vector<Start> starts; ///< In order; those of one moment by id.
    Waits interactiveWaits;
};

/// Hears of each build as it is requested, with the state once it has been decided.
using RequestWatcher = std::function<void(State&, Time now, std::size_t item, BuildId build)>;

/// Each build runs as long as the last request that it serves.
Replay replay(const Trace& trace, const Policy& policy, const Cancelled& cancelled = {},
              const RequestWatcher& watcher = {});

/// The caps that were tried, and the one to choose.
struct Recommendation {
    struct Trial {
        int siteCap = 0;
        std::optional<int> keepFree;
        SimulationResult simulated;
        Duration siteMean{}; ///< The mean of the sites' mean waits, in which every site counts the same.
    };

    std::vector<Trial> trials;
    std::size_t suggested = 0;
};

/// Sweeps the site cap and lending under the policy's global cap. It suggests the plainest setting whose
/// `siteMean` is within a tenth of the best, among those with which one site cannot hold every builder.
Recommendation recommend(const Trace& trace, const Policy& policy, const Cancelled& cancelled = {});

} // namespace headgate
