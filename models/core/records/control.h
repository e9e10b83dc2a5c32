#pragma once

#include "models/core/records/build.h"
#include "models/core/records/rolling_window.h"
#include "models/core/records/setting.h"

#include <variant>

namespace headgate {

constexpr Duration rampWindow = 1min;

/// Which waiting builds of its scope a large cancellation or promotion takes, and how far it has got.
struct Sweep {
    std::optional<Source> source;
    BuildId last;                ///< Builds with a higher id were requested later, and are not taken.
    std::vector<BuildId> only;   ///< If this sorted list has any build, no other is taken.
    std::vector<BuildId> spared; ///< The builds in this sorted list are not taken.
    BuildId reached;
    int total = 0;
    int done = 0;

    bool operator==(const Sweep&) const = default;
};

/// What a control does, with the values that this kind of control needs.
namespace effect {

struct Pause {
    bool operator==(const Pause&) const = default;
};

/// A pause that also announces when nothing is left in progress.
struct Drain {
    std::optional<Time> drainedAt;

    bool operator==(const Drain&) const = default;
};

/// A limit has another value for a while.
struct Override {
    LimitKind limitKind = LimitKind::GlobalCap;
    int value = 0;

    bool operator==(const Override&) const = default;
};

/// After a pause, builds start no faster than this until none waits.
struct Ramp {
    int perMinute = 0;
    RollingWindow starts;

    [[nodiscard]] bool spent(Time now) const { return starts.used(now, rampWindow) >= perMinute; }

    bool operator==(const Ramp&) const = default;
};

/// A site or a gate gets extra starts until its backlog is gone.
struct Backlog {
    int perHour = 0;
    RollingWindow starts;
    std::optional<Time> exhaustedAt; ///< When the redeploy pass found no more instances for it.

    /// The starts are evenly spaced, so that an hour's worth is not spent at once.
    [[nodiscard]] Duration pace() const { return (Duration(1h) + Duration(perHour - 1)) / perHour; }

    [[nodiscard]] bool grantsStart(Time now) const { return starts.used(now, pace()) == 0; }

    bool operator==(const Backlog&) const = default;
};

/// The database has gone back in time, so what it has as waiting may have run already.
struct Restore {
    bool operator==(const Restore&) const = default;
};

struct Cancel {
    Sweep sweep;

    bool operator==(const Cancel&) const = default;
};

struct Promote {
    Sweep sweep;
    bool withinTeam = false;

    bool operator==(const Promote&) const = default;
};

/// A branch of the control's site stays on one commit.
struct Pin {
    std::string branch;
    std::string commit;

    bool operator==(const Pin&) const = default;
};

/// One line of bulk work has stopped itself.
struct Halt {
    std::string work; ///< This names the halted work, as haltSubjectOf() spells it.

    bool operator==(const Halt&) const = default;
};

/// A rollout has stopped short, and no other bulk work may carry its release.
struct Hold {
    RolloutId rollout;
    std::string rolloutName;

    bool operator==(const Hold&) const = default;
};

/// A planned window is open.
struct Window {
    std::string name;
    bool productionOnly = false;
    std::optional<int> ramp; ///< The starts a minute that are allowed once it has closed.

    bool operator==(const Window&) const = default;
};

} // namespace effect

using Effect = std::variant<effect::Pause, effect::Drain, effect::Override, effect::Ramp, effect::Backlog,
                            effect::Restore, effect::Cancel, effect::Promote, effect::Pin, effect::Halt,
                            effect::Hold, effect::Window>;

/// The alternatives of Effect, in the same order, as users and the database name them.
enum class ControlKind {
    Pause,
    Drain,
    Override,
    Ramp,
    Backlog,
    Restore,
    Cancel,
    Promote,
    Pin,
    Halt,
    Hold,
    Window
};

constexpr auto enumNames(ControlKind) {
    return spelled("pause", "drain", "override", "ramp", "backlog", "restore", "cancel", "promote", "pin",
                   "halt", "hold", "window");
}

static_assert(enumNames(ControlKind{}).size() == std::variant_size_v<Effect>);

/// Something that an operator or the scheduler put in force until it is ended or lapses.
struct Control {
    ControlId id;
    Effect effect;
    Scope scope;
    std::string owner;
    std::string reason;
    Time createdAt;
    std::optional<Time> expiresAt;
    std::optional<Time> endedAt;

    [[nodiscard]] bool live() const { return !endedAt; }

    [[nodiscard]] ControlKind kind() const { return static_cast<ControlKind>(effect.index()); }

    /// Returns the effect as `Kind`, or null if the control has another effect.
    template <class Kind>
    [[nodiscard]] const Kind* as() const {
        return std::get_if<Kind>(&effect);
    }

    /// Throws if the control has another effect.
    template <class Kind>
    [[nodiscard]] const Kind& get() const {
        return std::get<Kind>(effect);
    }

    template <class Kind>
    Kind& get() {
        return std::get<Kind>(effect);
    }

    [[nodiscard]] bool pauses() const { return as<effect::Pause>() || as<effect::Drain>(); }

    /// Whether the control changes many builds, a slice at a time, and then ends.
    [[nodiscard]] bool sweeps() const { return as<effect::Cancel>() || as<effect::Promote>(); }

    /// Returns the sweep. Call it only on a control that sweeps.
    [[nodiscard]] const Sweep& sweep() const {
        return as<effect::Cancel>() ? get<effect::Cancel>().sweep : get<effect::Promote>().sweep;
    }

    Sweep& sweep() {
        return as<effect::Cancel>() ? get<effect::Cancel>().sweep : get<effect::Promote>().sweep;
    }

    /// Returns the limit that the control overrides, if it is an override.
    [[nodiscard]] std::optional<LimitKind> limitKind() const {
        return as<effect::Override>() ? std::optional(get<effect::Override>().limitKind) : std::nullopt;
    }

    /// Returns the rollout whose release the control holds back, if it is a hold.
    [[nodiscard]] std::optional<RolloutId> rollout() const {
        return as<effect::Hold>() ? std::optional(get<effect::Hold>().rollout) : std::nullopt;
    }

    [[nodiscard]] bool freezesProduction() const {
        return as<effect::Window>() && get<effect::Window>().productionOnly;
    }

    bool operator==(const Control&) const = default;
};

} // namespace headgate
