#pragma once

#include "models/core/draft.h"

namespace headgate {

/// When a build in progress runs out of time. Waiting never times out.
Time deadlineOf(const State& state, const Build& build);

/// Asks for overdue builds to be stopped. Their slots stay held until the back end confirms it.
void stopOverdueBuilds(Draft& draft);

} // namespace headgate
