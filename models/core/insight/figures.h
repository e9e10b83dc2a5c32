#pragma once

#include "models/core/state/limits.h"

namespace headgate {

/// A gate at a glance.
struct GateFigures {
    Gate gate = Gate::Redeploy;
    GateBudget budget;
    int drained = 0; ///< Starts beyond the budget, by a backlog drain.
    Load load;
    int due = 0; ///< Redeploys that no pass has recorded yet.
    bool paused = false;
    std::optional<Time> nextPassAt;
    std::optional<Time> nextRefreshAt;
    /// The backlog clears in this time at the gate's rate. It is unset if the gate is paused, blocked or
    /// not limited by a rate.
    std::optional<Duration> clearsIn;

    [[nodiscard]] int backlog() const { return load.waiting() + due; }
};

/// Works out a gate's figures. It looks at every instance.
GateFigures figuresOf(const State& state, Gate gate, Time now);

/// Returns a gate's title, such as "Scheduled redeploys".
std::string_view titleOf(Gate gate);

/// Sums up a gate, as in "7 of 10 this hour · 212 due · clears in 21 h".
std::string describe(const GateFigures& figures, Time now);

/// Names the leader, as in "ops-1 (serve)", or says "none".
std::string describeLeader(const State& state, Time now);

/// Whether there is or has been any work behind a gate, or a control that holds one.
bool usesGates(const State& state);

} // namespace headgate
