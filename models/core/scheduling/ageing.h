#pragma once

#include "models/core/state/draft.h"

namespace headgate {

constexpr Duration ageAfter = 30min;

/// Runs the clock of each bulk build that only capacity holds, and ranks it as interactive once that has
/// lasted for `ageAfter`. Builds beyond their gate's budget would wait anyway, so their clocks stand still.
void ageBulkBuilds(Draft& draft);

} // namespace headgate
