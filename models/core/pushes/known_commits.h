#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Whether every one of these messages has a marker by which the site is asked not to deploy.
bool asksToSkip(const Site& site, const std::vector<std::string>& messages);

/// Records what is known of the commit that a branch has moved to from another.
void noteCommits(Draft& draft, Id<Repository> repository, const std::vector<const Site*>& sites,
                 const std::string& from, const std::string& to, const NewCommits& commits);

/// Forgets the commits that nothing names any more. It looks only once their number has doubled.
void forgetOldCommits(Draft& draft, Id<Repository> repository, const std::vector<const Site*>& sites);

} // namespace headgate
