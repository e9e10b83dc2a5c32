#pragma once

#include "tests/checkers/safety.h"
#include "tests/simulation/forge.h"

namespace headgate {

/// All that is known of a simulation once it has gone quiet.
struct QuietWorld {
    using Place = std::pair<SiteId, std::string>;

    const SimulatedForge& forge;
    const SafetyChecker& checker;
    std::map<Place, std::string> running; ///< The commit that each environment really runs.
    std::map<Place, std::string> shown;   ///< The reason that Headgate gives, for each that it calls behind.
    bool wentBack = false;                ///< The database has lost commits, so previews may be left over.
};

/// Judges that each environment runs its branch's head or shows a true reason, that no closed preview is
/// live, and that each commit's status is true. It uses none of the core's rules, and of its rows only
/// requests, builds and statuses. Throws a Violation.
void checkConvergence(const QuietWorld& world);

} // namespace headgate
