#pragma once

#include "models/core/environments/deployments.h"
#include "models/core/state/draft.h"

namespace headgate {

// These functions record how builds end: in their environments, in runs of failures, and in rollouts'
// targets.

/// Says which commit a build that names none is about to deploy, as far as that is decided or known.
void chooseCommit(const State& state, Build& starting);

void noteTargetStarted(Draft& draft, const Build& build);

/// Takes back the waiting build of a rollout's target, which can then be taken again.
void withdraw(Draft& draft, TargetId id);

/// Counts a deploy's result towards halts. A failure counts only if its branch was not failing before.
void noteOnRuns(Draft& draft, const Build& build, bool wasFailing);

/// `ran` is false for a build that ended while it was waiting.
void noteResult(Draft& draft, const Build& build, bool ran);

/// This many failures in a row halt a line of bulk work.
constexpr std::size_t failuresThatHalt = 3;

} // namespace headgate
