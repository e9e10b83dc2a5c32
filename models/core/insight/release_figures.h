#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// How the releases of a span went in production, as far as each environment's last 20 tell.
struct ReleaseFigures {
    int releases = 0;                       ///< So many commits went live.
    int bad = 0;                            ///< So many of them failed their checks, or were rolled back.
    std::optional<Duration> medianRecovery; ///< This is the time from a bad one to the next that was not.

    /// It looks at every environment.
    static ReleaseFigures of(const State& state, Time from, Time to);
};

} // namespace headgate
