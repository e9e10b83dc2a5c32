#pragma once

#include "models/core/state/draft.h"

namespace headgate {

/// For each site that changed: gives its slots to the builds that should hold them, and renews its
/// contenders.
void settleSites(Draft& draft);

/// Whether a bulk build could have a slot of its site, taking it from a queued build if it has the right.
bool hasSlotFor(const State& state, const Build& bulk);

} // namespace headgate
