#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Keeps a drain of the redeploy gate supplied with the instances that are due, and ends each backlog
/// drain that has nothing left.
void tendBacklogDrains(const Context& context);

} // namespace headgate
