#pragma once

#include "models/core/scheduling/constraints.h"

namespace headgate {

// These constraints keep a build from changing the commit that is live.
Constraint branchPinned();
Constraint bulkWorkHalted();
Constraint heldForRollout();
Constraint headRejected();
Constraint secretLocked();
/// Returns a constraint for each kind of condition on a commit.
std::vector<Constraint> conditionsUnmet();

/// Whether a bulk build would change the commit of a site that a rollout holds.
bool couldCarryARelease(const State& state, const Build& build);

/// Whether a build must rebuild the live commit, and waits because that is not known.
bool lacksACommit(const State& state, const Build& build);

} // namespace headgate
