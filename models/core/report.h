#pragma once

#include "models/core/ids.h"
#include "models/core/time.h"

#include <optional>
#include <string>

namespace headgate {

/// What a back end says about a build. Reports may be late, doubled or out of order.
struct Report {
    enum class Kind {
        Accepted, ///< The back end has the build.
        Queued,   ///< It waits in the platform's own queue, which does not count against the time-out.
        Processing,
        Succeeded,
        Failed,
        Stopped,  ///< It ended before its time, at our request or someone else's.
        Refused,  ///< The hand-off was certainly not accepted, and the back end needs a rest.
        Troubled, ///< The hand-off failed in a way that leaves its fate unknown. It is being looked into.
        Absent,   ///< The hand-off never arrived, and now never will.
    };

    BuildId build;
    int attempt = 0;
    Kind kind = Kind::Accepted;
    std::string message;
    std::string reference;
    std::string commit; ///< What the branch's head turned out to be.
    std::optional<Duration> retryAfter;
    std::optional<Duration> handOff; ///< With Accepted: how long the back end took to accept.
};

} // namespace headgate
