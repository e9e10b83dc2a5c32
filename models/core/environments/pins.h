#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// While a branch is pinned it has up to two waiting builds: one of the pinned commit, and a parked one in
// which every other commit gathers.

/// Takes a waiting build out of the line until its branch's pin ends.
void park(Draft& draft, BuildId id);

/// Lets a branch's parked build go on, in place of the one that waits to deploy the pinned commit.
void unpark(Draft& draft, SiteId site, const std::string& branch);

} // namespace headgate
