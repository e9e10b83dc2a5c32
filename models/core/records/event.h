#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// The types from ProductionFailing on cannot be chosen. The first two of those go to chats.
enum class EventType {
    BuildFinished,
    DeploymentLive,
    DeploymentJudged,
    EnvironmentRemoved,
    RolloutHalted,
    RolloutDone,
    InstanceClaimed,
    InstanceExpired,
    InstanceRemoved,
    ProductionFailing,
    ProductionRecovered,
    Test
};

constexpr auto enumNames(EventType) {
    return spelled("build.finished", "deployment.live", "deployment.judged", "environment.removed",
                   "rollout.halted", "rollout.done", "instance.claimed", "instance.expired",
                   "instance.removed", "production.failing", "production.recovered", "test");
}

/// Something that other systems are told of. What does not apply to its type is empty. The fields are stored
/// by their position, so a new one goes last.
struct Event {
    EventType type = EventType::Test;
    Time at;
    std::string site;
    std::string team;
    std::string app;
    std::string branch;
    bool production = false;
    std::string commit;
    std::string url;
    BuildId build;
    RolloutId rollout;
    std::string action;
    std::string source;
    std::string result; ///< This is a build's state, or a verdict.
    std::string message;
    std::optional<Time> expiresAt;
    std::string key;  ///< Its receiver knows it by this. It is stored only for an event that is sent again.
    std::string only; ///< If this is set, it goes to this destination alone.

    bool operator==(const Event&) const = default;
};

/// The events of one cycle share a row, because a row for each would cost more than the builds that they tell
/// of.
struct EventBatch {
    Id<EventBatch> id; ///< Events are numbered from 1, and this is the number of its last one.
    Time at;
    std::int64_t salt = 0; ///< It keeps keys apart from those of events that the database has lost.
    std::vector<Event> events;

    static bool live() { return false; }

    bool operator==(const EventBatch&) const = default;
};

/// Which events a destination takes. An empty list leaves nothing out.
struct EventFilter {
    std::vector<std::string> types;
    std::vector<std::string> teams;
    std::vector<std::string> sites;
    bool chat = false;

    bool operator==(const EventFilter&) const = default;
};

/// One try to deliver an event.
struct EventAttempt {
    Time at;
    bool delivered = false;
    std::string answer;
    Event event;

    bool operator==(const EventAttempt&) const = default;
};

/// How far the sending to a destination has come.
struct EventProgress {
    struct Held {
        std::string site;
        std::int64_t from = 0;

        bool operator==(const Held&) const = default;
    };

    /// Each event up to this number has been dealt with, except those of the `held` sites from their numbers
    /// on.
    std::int64_t readTo = 0;
    std::vector<Held> held;
    std::int64_t doneTo = 0;  ///< No event up to this number is needed any more.
    std::int64_t waiting = 0; ///< At most so many have yet to be delivered.
    std::int64_t dropped = 0;
    std::string fault;
    std::vector<EventAttempt> latest; ///< The newest comes first.

    bool operator==(const EventProgress&) const = default;
};

/// A receiver of events, as a leader has announced it. Its address and its secret stay in local
/// configuration.
struct EventDestination {
    static constexpr Duration longestRetried = std::chrono::days(3);
    /// An event is dropped once this many newer ones have been recorded.
    static constexpr std::int64_t mostBehind = 1'000'000;
    static constexpr std::size_t mostAttemptsKept = 20;

    Id<EventDestination> id;
    std::string name;
    EventFilter filter;
    EventProgress progress;
    std::optional<Time> failingSince;
    std::optional<Time> droppedAt;
    std::optional<Time> missingSince; ///< Since then no leader has had it in its configuration.
    std::optional<Time> removedAt;

    [[nodiscard]] bool live() const { return !removedAt; }

    bool operator==(const EventDestination&) const = default;
};

} // namespace headgate
