#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Records the next builds of a rollout that is being reverted, of which `waiting` wait already, or ends it.
void advanceRevert(const Context& context, const Rollout& rollout, int waiting);

/// Lists the sites that a new revert will pass over, and the controls that will hold it.
std::vector<std::string> outlookOfRevert(const Context& context, const Rollout& rollout);

} // namespace headgate
