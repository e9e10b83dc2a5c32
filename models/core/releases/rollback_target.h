#pragma once

#include "models/core/base/result.h"
#include "models/core/state/draft.h"
#include "models/core/state/state.h"

namespace headgate {

/// Returns the commit that a rollback goes to if it names no build: the newest earlier commit that
/// has not itself been rolled back. If a later deploy of a third commit may have changed the site,
/// either could be meant, so the rollback is refused. With no earlier commit after such a deploy,
/// the target is the live commit.
Result<std::string> defaultRollbackTarget(const State& state, const Site& site, const std::string& branch);

/// Takes a rollout's waiting build off the branch, and parks another commit's. Returns the build that it
/// parked.
std::optional<BuildId> makeWayForRollback(Draft& draft, SiteId site, const std::string& branch,
                                          bool wasPinned);

} // namespace headgate
