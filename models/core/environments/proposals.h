#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// These functions keep track of the commits that have been requested for a production with conditions.

/// Gives a request for such a production its commit, so that no builder chooses one.
void nameCommit(const State& state, Build& build);
/// Records that the waiting build's commit has been requested.
void propose(Draft& draft, const Build& build);
/// Records that the commits of a build that failed or was cancelled must not be chosen again unasked.
void noteProposalsEnded(Draft& draft, const Build& build, bool ran);
/// Records that a forced push may have taken earlier commits away, where no forge can be asked which.
void noteForcedPush(Draft& draft, const Site& site, const std::string& head);
void endProposal(Draft& draft, Id<Proposal> id);
/// The branch has left all that was requested, so none of that can be approved any more.
void endProposalsOn(Draft& draft, const Environment& environment);

/// Brings a site's proposals up to date, and ends those that no longer matter.
void reviewProposals(Draft& draft, const Site& site);
/// Brings up for review the sites whose conditions may have been touched by the draft.
void unsettleConditions(Draft& draft);

/// Returns the build to start for a waiting one. If its own commit lacks something, that is a new build of an
/// earlier commit or of the live one, and the waiting build stays. There is none if nothing meets the
/// conditions.
std::optional<BuildId> buildToStart(Draft& draft, BuildId waiting);

} // namespace headgate
