#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// The fleet's settings as they are now. Instances come and go, so they and all that is set on them are left
/// out.
FleetSettings fleetSettingsOf(const State& state);

FleetSettings::SiteEntry entryOf(const State& state, const Site& site);

/// Whether a limit or a window with this scope is among the fleet's settings.
bool belongsToFleet(const State& state, const Scope& scope);

} // namespace headgate
