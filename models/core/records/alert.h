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
    Slow,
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
                   "set_aside", "restored", "waiting_limit", "flood", "slow", "forge", "events", "no_ci",
                   "long_wait", "unmatched_push", "old_pause", "old_pin", "pool_empty");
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
    Id<struct Cause> cause; ///< An alert about failures goes on for as long as sites fail by this cause.
    std::string takenBy;    ///< This operator is dealing with it.
    std::optional<Time> snoozedUntil;
    std::string snoozedBy;
    std::string snoozeReason;

    [[nodiscard]] bool snoozed(Time now) const { return snoozedUntil > now; }

    [[nodiscard]] bool live() const { return !endedAt; }

    bool operator==(const Alert&) const = default;
};

} // namespace headgate
