#include "models/core/state/flaws.h"

#include "models/core/state/limits.h"

namespace headgate {

std::optional<std::string> mendFlaw(Build& build) {
    std::optional<std::string> flaw;
    const auto require = [&](bool needed, std::optional<Time>& time) {
        if (needed && !time) {
            time = build.requestedAt;
            flaw = "It lacks a time that its state requires.";
        }
    };
    require(build.state == BuildState::Queued, build.queuedAt);
    require(build.inProgress(), build.startedAt);
    require(build.stop != Stop::None, build.stopAt);
    build.parked = build.parked && build.state != BuildState::Queued;
    return flaw;
}

std::optional<std::string> mendFlaw(Control& control) {
    const bool impossible = (control.as<effect::Ramp>() && control.get<effect::Ramp>().perMinute < 1) ||
                            (control.as<effect::Backlog>() && control.get<effect::Backlog>().perHour < 1) ||
                            (control.as<effect::Override>() && control.get<effect::Override>().value < 0);
    const bool noScope = (control.scope.kind == ScopeKind::Gate && !parseEnum<Gate>(control.scope.name)) ||
                         (control.scope.kind == ScopeKind::All && !control.scope.name.empty());
    if (!noScope && !impossible) {
        return std::nullopt;
    }
    // A damaged control becomes a pause, so whatever it was meant to hold stays held
    // until an operator ends it.
    control.effect = effect::Pause{};
    control.scope = noScope ? Scope::all() : control.scope;
    return "It counts as a pause, because its scope or its value is impossible.";
}

std::optional<std::string> mendFlaw(Setting& setting) {
    const auto checked = checkLimit({setting.limitKind, setting.scope},
                                    setting.value.value_or(rangeOf(setting.limitKind).first));
    return checked ? std::nullopt : std::optional(checked.error().message);
}

} // namespace headgate
