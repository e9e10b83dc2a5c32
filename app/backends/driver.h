#pragma once

#include "models/core/insight/alerts.h"
#include "models/core/records/lease.h"
#include "models/ports/builders.h"
#include "models/ports/config.h"

namespace headgate {

/// The one fault that is no cause for alarm.
constexpr std::string_view startingUp = "it is being contacted for the first time";

/// How a driver spaces its calls to a platform.
struct DriverTimings {
    Duration retry = 1s; ///< After a first failure. It doubles from there.
    Duration poll = 5s;
    Duration patience = 30s;             ///< For one answer.
    Duration lookAgain = 20s;            ///< Between look-ups of a hand-off whose reply was lost.
    Duration formerLeader = leaseLength; ///< How long a process that has lost the lease may not know it.
    Duration outage = raiseAfter;        ///< How long the database is out of reach before the chat is told.
    Duration noRoom =
        5min; ///< How long a pod may wait for room in its cluster, which may be adding a node for it.
};

/// Until when this process may ask a platform to do something. On the back ends' thread only.
class SendPermit {
public:
    void renew(std::chrono::steady_clock::time_point until) {
        until_ = until;
        untilByWallClock_ = std::chrono::system_clock::now() + (until - std::chrono::steady_clock::now());
    }

    /// The steady clock stands still while a laptop sleeps, and the wall clock can be set back.
    [[nodiscard]] bool valid() const {
        return std::chrono::steady_clock::now() < until_ &&
               std::chrono::system_clock::now() < untilByWallClock_;
    }

private:
    std::chrono::steady_clock::time_point until_;
    std::chrono::system_clock::time_point untilByWallClock_;
};

/// Sees builds through on one back end. It lives on the back ends' thread, and must never block that
/// thread: one slow back end would then delay the others.
class Driver {
public:
    virtual ~Driver() = default;

    /// Takes the latest configuration. Null if the back end has gone from the file.
    virtual void configure(const ServiceConfig* config, const Config& whole) = 0;

    /// Why no build could be handed off now; empty if nothing is known to be wrong.
    [[nodiscard]] virtual std::string fault() const = 0;

    /// The database's id while this process leads, and otherwise none.
    virtual void lead(const std::optional<std::string>& /*database*/) {}

    /// The permit to send, which had run out, is valid again.
    virtual void proceed() {}

    virtual void follow(const Job& job) = 0;
    virtual void drop(BuildId build) = 0;
};

inline Report reportOn(const Job& job, Report::Kind kind, std::string message = {}) {
    return {.build = job.build.id,
            .attempt = job.build.attempt,
            .kind = kind,
            .message = std::move(message),
            .tag = job.build.tag};
}

} // namespace headgate
