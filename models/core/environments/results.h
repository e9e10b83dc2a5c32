#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// These functions record how builds end: what is live on each branch, runs of failures,
// and rollouts' targets.

/// Says which commit a build that names none is about to deploy, as far as that is decided or known.
void chooseCommit(const State& state, Build& starting);

void noteTargetStarted(Draft& draft, const Build& build);

/// Takes back the waiting build of a rollout's target, which can then be taken again.
void withdraw(Draft& draft, TargetId id);

/// `ran` is false for a build that ended while it was waiting.
void noteResult(Draft& draft, const Build& build, bool ran);

/// The commit that a successful build has deployed; empty if it is not known.
std::string deployedCommitOf(const Build& build);

/// Forgets the branches of a site that has been removed.
void forgetEnvironments(Draft& draft, SiteId site);

/// This many failures in a row halt a line of bulk work.
constexpr std::size_t failuresThatHalt = 3;

} // namespace headgate
