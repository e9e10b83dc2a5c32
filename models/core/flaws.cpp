#include "models/core/flaws.h"

#include "models/core/limits.h"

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
    return flaw;
}

std::optional<std::string> mendFlaw(Control& control) {
    const bool paced = control.kind == ControlKind::Ramp || control.kind == ControlKind::Backlog;
    if ((control.scope.kind == ScopeKind::Gate && !parseEnum<Gate>(control.scope.name)) ||
        (paced && control.value < 1)) {
        return "Its scope or its rate is impossible.";
    }
    return std::nullopt;
}

std::optional<std::string> mendFlaw(Setting& setting) {
    const auto checked =
        checkLimit({setting.knob, setting.scope}, setting.value.value_or(rangeOf(setting.knob).first));
    return checked ? std::nullopt : std::optional(checked.error().message);
}

} // namespace headgate
