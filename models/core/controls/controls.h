#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Copies of the live controls that match, so that the caller may change them as it goes.
template <class Predicate>
std::vector<Control> controlsWhere(const State& state, Predicate matches) {
    std::vector<Control> found;
    for (const auto& [id, control] : state.all<Control>()) {
        if (control.live() && matches(control)) {
            found.push_back(control);
        }
    }
    return found;
}

/// A control owned by the actor that begins now; not yet stored.
Control newControl(const Context& context, ControlKind kind, const Scope& scope, std::string_view reason,
                   std::optional<Duration> span);
/// Refuses another pause or override where there are too many. Pausing all builds, a gate or a back end is
/// possible however many sites have a control.
Result<> checkRoomForControl(const Context& context, const Scope& scope, std::optional<LimitKind> limitKind);

void endControl(Draft& draft, ControlId id);

/// "the pause of all builds".
std::string nounFor(const Control& control);

/// Ends the controls whose time is up.
void lapseControls(const Context& context);

/// Announces drains that have reached idle, and ends ramps that have no backlog left.
void concludeControls(const Context& context);

} // namespace headgate
