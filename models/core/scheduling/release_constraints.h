#pragma once

#include "models/core/scheduling/constraints.h"

namespace headgate {

// These constraints keep a build from changing the commit that is live.
Constraint branchPinned();
Constraint bulkWorkHalted();
Constraint heldForRollout();

} // namespace headgate
