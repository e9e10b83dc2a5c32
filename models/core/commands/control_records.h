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

/// Makes a control that the actor owns and that begins now. The caller stores it.
Control newControl(const Context& context, Effect effect, const Scope& scope, std::string_view reason,
                   std::optional<Duration> span);

void endControl(Draft& draft, ControlId id);

/// Names a control, as in "the pause of all builds".
std::string nounFor(const Control& control);

/// Says what a control does, as in "All builds paused".
std::string headlineOf(const Control& control);

/// Describes a control, as in "All builds paused by ana 5 min ago, 25 min left: database upgrade".
std::string describe(const Control& control, Time now);

} // namespace headgate
