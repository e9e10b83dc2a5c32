#include "models/core/records/flat_control.h"

#include <tuple>

namespace headgate {

FlatControl::FlatControl(const Control& control)
    : common(control),
      kind(control.kind()),
      limitKind(control.limitKind()),
      productionOnly(control.freezesProduction()),
      rollout(control.rollout()) {
    if (const auto* drain = control.as<effect::Drain>()) {
        drainedAt = drain->drainedAt;
    } else if (const auto* limit = control.as<effect::Override>()) {
        value = limit->value;
    } else if (const auto* ramp = control.as<effect::Ramp>()) {
        std::tie(value, starts) = std::tie(ramp->perMinute, ramp->starts);
    } else if (const auto* backlog = control.as<effect::Backlog>()) {
        std::tie(value, starts, drainedAt) =
            std::tie(backlog->perHour, backlog->starts, backlog->exhaustedAt);
    } else if (const auto* cancel = control.as<effect::Cancel>()) {
        sweep = cancel->sweep;
    } else if (const auto* promote = control.as<effect::Promote>()) {
        sweep = promote->sweep;
        value = int{promote->withinTeam};
    } else if (const auto* pin = control.as<effect::Pin>()) {
        std::tie(subject, commit) = std::tie(pin->branch, pin->commit);
    } else if (const auto* halt = control.as<effect::Halt>()) {
        subject = halt->work;
    } else if (const auto* hold = control.as<effect::Hold>()) {
        subject = hold->rolloutName;
    } else if (const auto* window = control.as<effect::Window>()) {
        subject = window->name;
        value = window->ramp.value_or(0);
    }
}

Control FlatControl::toControl() const {
    Control control = common;
    control.effect = [&]() -> Effect {
        switch (kind) {
        case ControlKind::Drain:
            return effect::Drain{drainedAt};
        case ControlKind::Override: // An override of no limit gets a value that mendFlaw() finds impossible.
            return limitKind ? effect::Override{*limitKind, value} : effect::Override{.value = -1};
        case ControlKind::Ramp:
            return effect::Ramp{value, starts};
        case ControlKind::Backlog:
            return effect::Backlog{value, starts, drainedAt};
        case ControlKind::Restore:
            return effect::Restore{};
        case ControlKind::Cancel:
            return effect::Cancel{sweep};
        case ControlKind::Promote:
            return effect::Promote{sweep, value != 0};
        case ControlKind::Pin:
            return effect::Pin{subject, commit};
        case ControlKind::Halt:
            return effect::Halt{subject};
        case ControlKind::Hold:
            return effect::Hold{rollout.value_or(RolloutId{}), subject};
        case ControlKind::Window:
            return effect::Window{subject, productionOnly, value > 0 ? std::optional(value) : std::nullopt};
        case ControlKind::Pause:
            break;
        }
        return effect::Pause{};
    }();
    return control;
}

} // namespace headgate
