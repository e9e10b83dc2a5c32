#pragma once

#include "models/core/commands/commands.h"
#include "models/core/state/state.h"

namespace headgate {

/// Whether an operator can do this to the rollout as it stands.
bool appliesTo(const State& state, const Rollout& rollout, RolloutAction action);

} // namespace headgate
