#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// Whether the redeploy pass would want this instance, budget and pauses aside.
bool isDue(const State& state, const Instance& instance, Time now);

/// Looks at every instance.
int countDue(const State& state, Time now);

} // namespace headgate
