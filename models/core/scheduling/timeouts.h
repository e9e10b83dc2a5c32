#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Returns when a build in progress runs out of time. A waiting build never times out.
Time deadlineOf(const State& state, const Build& build);

/// Asks for overdue builds to be stopped. Their slots stay held until the back end confirms it.
/// A deployment that others started is never stopped: it only ceases to count.
void stopOverdueBuilds(const Context& context);

} // namespace headgate
