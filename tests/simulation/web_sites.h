#pragma once

#include "tests/simulation/forge.h"

namespace headgate {

// Three sites follow the simulated forge's repository, and an operator works on them.

/// The first site always builds previews and tears deleted features down. The others' settings change.
Command webSites();

/// Returns a rollback, a retry, a rollout, a change of settings or the like, sensible or not.
Command randomReleaseCommand(Dice& dice, const Record& record, const SimulatedForge& forge);

} // namespace headgate
