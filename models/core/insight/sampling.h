#pragma once

#include "models/core/state/draft.h"

namespace headgate {

constexpr Duration samplePeriod = 5s;

/// Records the load of all sites together, and of each site, wherever it differs from the last sample.
void takeSamples(Draft& draft);

} // namespace headgate
