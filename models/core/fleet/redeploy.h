#pragma once

#include "models/core/state/draft.h"
#include "models/core/state/state.h"

namespace headgate {

/// Whether the redeploy pass would want this instance, budget and pauses aside.
bool isDue(const State& state, const Instance& instance, Time now);

/// Looks at every instance.
int countDue(const State& state, Time now);

/// Earlier redeploys that wait only for the gate or for shared capacity. One that its own site holds back
/// does not count, or a few paused sites could stop every other redeploy.
int countInLine(Draft& draft);

} // namespace headgate
