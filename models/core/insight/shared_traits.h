#pragma once

#include "models/core/insight/cause_views.h"

namespace headgate {

/// Returns what nine in ten of these failures have, and at most a quarter of the successes. The rarest among
/// the successes comes first.
std::vector<SharedTrait> sharedTraitsOf(const State& state, const std::vector<const EndedBuild*>& failures,
                                        const std::vector<EndedBuild>& successes);

} // namespace headgate
