#pragma once

#include "models/core/state/draft.h"
#include "models/core/state/state.h"

namespace headgate {

/// Whether the redeploy pass would want this instance, budget and pauses aside.
bool isDue(const State& state, const Instance& instance, Time now);

/// Counts the instances that are due for a redeploy. It looks at every instance.
int countDue(const State& state, Time now);

/// Counts the recorded redeploys that wait only for the gate or for shared capacity. One that its own site
/// holds back is left out, because a few paused sites could otherwise stop every other redeploy.
int countInLine(Draft& draft);

} // namespace headgate
