#pragma once

#include "models/core/state/draft.h"

namespace headgate {

/// Records the cause of a failed build's error, and returns it.
const Cause& noteCause(Draft& draft, const Build& failed);

} // namespace headgate
