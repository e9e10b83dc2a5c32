#pragma once

#include "models/core/state/draft.h"

namespace headgate {

/// Says how a build stands. Anyone who can see a repository sees that, so a reason is given in public words.
std::pair<CommitState, std::string> publicStandingOf(const State& state, const Build& build, Time now);

/// Queues a commit status for each build that the draft has changed, where its repository's forge takes them.
void reviewCommitStatuses(Draft& draft);

} // namespace headgate
