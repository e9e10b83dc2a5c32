#pragma once

#include "models/core/commands/control_records.h"

namespace headgate {

/// Refuses another pause or override where there are too many. Pausing all builds, a gate or a back end is
/// possible however many sites have a control.
Result<> checkRoomForControl(const Context& context, const Scope& scope, std::optional<LimitKind> limitKind);

/// Describes what a pause does to this load.
std::string describeHeld(const Load& load);

/// Ends the controls whose time is up.
void lapseControls(const Context& context);

/// Announces drains that have reached idle, and ends ramps that have no backlog left.
void concludeControls(const Context& context);

} // namespace headgate
