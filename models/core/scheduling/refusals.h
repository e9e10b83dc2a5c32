#pragma once

#include "models/core/commands/context.h"

namespace headgate {

// These rules apply when a back end does not accept a hand-off.
//
// A bad build and a broken platform can give the same answer, such as 404. Then the build waits, and only its
// site rests. If several sites are refused, the whole back end rests. If instead the back end keeps taking
// other builds, it is this build that fails.

/// Handles a report of the kind InDoubt, BuildRefused or PlatformTrouble.
void noteRefusal(const Context& context, const Build& build, const Report& report);

/// The back end has taken this build, which shows that it works.
void noteAcceptance(Draft& draft, const Build& build);

/// Ends the rests of sites whose time is up.
void reviewSiteRefusals(Draft& draft);

/// The refusal for which a site rests; null if it does not.
const SiteRefusal* restOf(const State& state, SiteId site);

} // namespace headgate
