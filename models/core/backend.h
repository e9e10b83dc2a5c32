#pragma once

#include "models/core/ids.h"
#include "models/core/time.h"

#include <optional>
#include <string>

namespace headgate {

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

    [[nodiscard]] bool healthy(Time now) const { return fault.empty() && (!retryAt || *retryAt <= now); }

    bool operator==(const Backend&) const = default;
};

} // namespace headgate
