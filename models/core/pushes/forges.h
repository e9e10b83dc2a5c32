#pragma once

#include "models/core/state/draft.h"

namespace headgate {

/// Queues a commit status for each build that the draft has changed, where its repository's forge takes them.
void reviewCommitStatuses(Draft& draft);

} // namespace headgate
