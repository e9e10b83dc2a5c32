#pragma once

#include "models/core/records/build.h"
#include "models/core/records/rolling_window.h"
#include "models/core/records/setting.h"

namespace headgate {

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

constexpr Duration rampWindow = 1min;

/// Which waiting builds of its scope a large cancellation or promotion takes, and how far it has got.
struct Sweep {
    std::optional<Source> source;
    BuildId last;                ///< Later requests are not taken.
    std::vector<BuildId> only;   ///< In order. If there are any, no others are taken.
    std::vector<BuildId> spared; ///< In order.
    BuildId reached;
    int total = 0;
    int done = 0;

    bool operator==(const Sweep&) const = default;
};

/// Something that an operator put in force until it is ended or lapses.
struct Control {
    ControlId id;
    ControlKind kind = ControlKind::Pause;
    Scope scope;
    std::string owner;
    std::string reason;
    Time createdAt;
    std::optional<Time> expiresAt;
    std::optional<Time> endedAt;

    std::optional<LimitKind> limitKind; ///< What an override overrides.
    /// An override's value, a ramp's starts a minute, or a backlog drain's an hour. A promotion has 1 if it
    /// is only within the team.
    int value = 0;
    RollingWindow window; ///< The recent starts of a ramp or a backlog drain.
    std::optional<Time>
        drainedAt; ///< When a drain saw its last build end, or a backlog drain found no more to record.
    Sweep sweep;
    /// A pin's branch; the app, back end or repository of a halt; the name of a hold's rollout, or of a
    /// window.
    std::string subject;
    std::string commit;               ///< Of a pin.
    std::optional<RolloutId> rollout; ///< Of a hold.
    bool productionOnly = false;      ///< Of a window, whose `value` is the ramp that follows it.

    [[nodiscard]] bool live() const { return !endedAt; }

    /// A drain is a pause that also announces when nothing is left in progress.
    [[nodiscard]] bool pauses() const { return kind == ControlKind::Pause || kind == ControlKind::Drain; }

    /// It changes many builds, a slice at a time, and then ends.
    [[nodiscard]] bool sweeps() const { return kind == ControlKind::Cancel || kind == ControlKind::Promote; }

    /// A backlog drain spaces its starts evenly, rather than spending an hour's worth at once.
    [[nodiscard]] Duration pace() const { return (Duration(1h) + Duration(value - 1)) / value; }

    [[nodiscard]] bool grantsStart(Time now) const {
        return kind == ControlKind::Backlog && window.used(now, pace()) == 0;
    }

    bool operator==(const Control&) const = default;
};

} // namespace headgate
