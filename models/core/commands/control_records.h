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
Control newControl(const Context& context, Effect effect, const Scope& scope, std::string_view reason,
                   std::optional<Duration> span);

void endControl(Draft& draft, ControlId id);

/// "the pause of all builds".
std::string nounFor(const Control& control);

/// "All builds paused by ana 5 min ago, 25 min left: database upgrade".
std::string describe(const Control& control, Time now);

} // namespace headgate
