#pragma once

#include "models/core/setting.h"
#include "models/core/window.h"

namespace headgate {

enum class ControlKind { Pause, Drain, Override, Ramp };

constexpr auto enumNames(ControlKind) {
    return spelled("pause", "drain", "override", "ramp");
}

constexpr Duration rampWindow = 1min;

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

    std::optional<Knob> knob;          ///< What an override overrides.
    int value = 0;                     ///< An override's value, or a ramp's starts a minute.
    std::optional<Time> replacedUntil; ///< When the override that this one replaced would have lapsed.
    Window window;                     ///< A ramp's recent starts.
    std::optional<Time> drainedAt;     ///< When a drain saw its last build end.

    [[nodiscard]] bool live() const { return !endedAt; }

    /// A drain is a pause that also announces when nothing is left in progress.
    [[nodiscard]] bool pauses() const { return kind == ControlKind::Pause || kind == ControlKind::Drain; }

    [[nodiscard]] bool holds(Time now) const {
        return pauses() || (kind == ControlKind::Ramp && window.used(now, rampWindow) >= value);
    }

    bool operator==(const Control&) const = default;
};

} // namespace headgate
