#pragma once

#include "models/core/state/draft.h"

namespace headgate {

/// Gives each changed site's slots to the builds that should hold them, and renews the site's contenders.
void settleSites(Draft& draft);

/// Returns a copy of a state that has only followed the leader's changes, and so has yet to rank its sites.
State withSitesRanked(const State& settled, Time now);

/// Whether a bulk build could have a slot of its site, taking it from a queued build if it has the right.
bool hasSlotFor(const State& state, const Build& bulk);

/// Notes that a production build has freed its slot. If that was the last slot that its site gave out, the
/// next goes to another branch.
void noteSlotFreed(Draft& draft, const Build& ended);

/// Lets a removed site that has no unfinished build leave the state.
void retireSite(Draft& draft, SiteId site);

} // namespace headgate
