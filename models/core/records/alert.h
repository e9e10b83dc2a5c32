#pragma once

#include "models/core/records/scope.h"

#include <optional>

namespace headgate {

/// The troubles are listed most urgent first.
enum class Trouble {
    NoScheduler,
    Backend,
    Failures,
    Outage,
    BadDeploy,
    Stuck,
    Teardown,
    SetAside,
    Restored,
    WaitingLimit,
    Flood,
    Forge,
    Events,
    NoCi,
    LongWait,
    UnmatchedPush,
    OldPause,
    OldPin,
    PoolEmpty
};

constexpr auto enumNames(Trouble) {
    return spelled("no_scheduler", "backend", "failures", "outage", "bad_deploy", "stuck", "teardown",
                   "set_aside", "restored", "waiting_limit", "flood", "forge", "events", "no_ci", "long_wait",
                   "unmatched_push", "old_pause", "old_pin", "pool_empty");
}

/// One spell of one trouble. It is raised once, however often the trouble comes and goes within it.
struct Alert {
    Id<Alert> id;
    Trouble trouble = Trouble::NoScheduler;
    std::string subject;
    std::string text;
    Time since;
    std::optional<Time> raisedAt;
    bool posted = false; ///< Some process has taken on sending it to the alert webhook.
    std::optional<Time> clearSince;
    std::optional<Time> endedAt;

    [[nodiscard]] bool live() const { return !endedAt; }

    bool operator==(const Alert&) const = default;
};

} // namespace headgate
