#pragma once

#include "models/core/ids.h"
#include "models/core/time.h"

#include <optional>
#include <string>

namespace headgate {

/// The state of a back end's self-protection.
struct Protection {
    std::optional<int> cap; ///< None while the back end is well.
    std::optional<Time> cutAt;
    std::optional<Time> raiseAt;
    int step = 0; ///< By how much the cap was last raised; 0 just after a cut.
    int failedProbes = 0;
    std::optional<Duration> usualHandOff;

    bool operator==(const Protection&) const = default;
};

/// A back end as the leader last described it. What it runs, and its secrets, stay in local configuration.
struct Backend {
    BackendId id;
    std::string name;
    std::string kind;
    bool configured = false;
    std::string fault; ///< Why it cannot work as configured, such as a missing program.

    int refusals = 0; ///< Rounds of refused hand-offs since the last accepted one.
    std::string lastRefusal;
    std::optional<Time> refusedAt; ///< When the latest round began.
    std::optional<Time> retryAt;
    Protection protection;

    [[nodiscard]] bool healthy(Time now) const { return fault.empty() && (!retryAt || *retryAt <= now); }

    bool operator==(const Backend&) const = default;
};

} // namespace headgate
