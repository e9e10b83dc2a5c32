#pragma once

#include "models/core/setting.h"

namespace headgate {

enum class Channel { Scheduler, Console, CommandLine, Http };

constexpr auto enumNames(Channel) {
    return spelled("scheduler", "console", "cli", "http");
}

struct Actor {
    std::string name;
    Channel via = Channel::Scheduler;

    static Actor scheduler() { return {"scheduler", Channel::Scheduler}; }
};

struct AuditEntry {
    AuditId id;
    Time at;
    std::string actor;
    Channel via = Channel::Scheduler;
    std::string action; ///< A stable word for scripts, such as "pause".
    Scope scope;
    std::string summary;
    std::string reason;

    // What an undo needs: the control that began or ended, or the setting with its values.
    std::optional<ControlId> control;
    std::optional<Knob> knob;
    std::optional<int> previous;
    std::optional<int> value;

    static bool live() { return false; }

    bool operator==(const AuditEntry&) const = default;
};

} // namespace headgate
