#pragma once

#include "models/core/pushes/ci_results.h"
#include "tests/simulation/forge.h"

namespace headgate {

// One simulated site, "gated", deploys only what has passed CI, has been approved, and has worked on web-0.

/// Adds that site with some of those conditions, a hook for it, and a destination for all events.
Command gatedSite(Dice& dice);
Command endConditions();

/// CI reports on a commit, an operator approves one or rolls one out, or someone asks for the site to be
/// built.
Command randomConditionCommand(Dice& dice, const Record& record, const SimulatedForge& forge);
Command answerTo(const CiQuestion& question, const SimulatedForge& forge);

/// Requires one event for each build that has ended since the destination was added. Throws a Violation.
void checkEvents(const Record& record);

} // namespace headgate
