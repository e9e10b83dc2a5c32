#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// These functions record what the end of a build means for its environment.

/// Returns the commit that a successful build has deployed, or an empty text if it is not known.
std::string deployedCommitOf(const Build& build);
/// Returns the letter by which an environment lists the build among its results.
char letterOf(const Build& build);

/// `ran` is false for a build that ended while it was waiting.
void noteDeployEnded(Draft& draft, const Build& build, bool ran);
void noteTeardownEnded(Draft& draft, const Build& build);

/// Takes an import's word for what is live, unless Headgate has deployed there. Returns whether that is news.
bool noteImportedCommit(Draft& draft, SiteId site, const std::string& branch, const std::string& commit);

} // namespace headgate
