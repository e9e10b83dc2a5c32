#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Null if there is none. Letter case does not matter.
const Window* windowNamed(const State& state, std::string_view name);

/// Reads the times of a window that is not stored yet.
Result<Window> planWindow(const Context& context, const AddWindow& command);

/// Checks and stores a window, whose scope the caller has checked.
Result<Outcome> addWindow(const Context& context, const AddWindow& command);

/// The command that would add this window again. Its times are empty if it will not open again.
AddWindow termsOf(const State& state, const Window& window);

/// Opens each window whose time has come, whenever this process came to look.
void openWindows(const Context& context);

/// Has a site's windows follow its new name or, given none, removes them.
void moveWindows(Draft& draft, const std::string& site, const std::optional<std::string>& newName);

/// "Fri 17:00 to Mon 08:00 Europe/Zurich", "22:00 to 06:00 UTC daily".
std::string describeTimes(const Window& window, const State& state);

/// "production of team parks", "all builds".
std::string describeScope(const Window& window);

/// Its control, while it is open.
const Control* openingOf(const State& state, const Window& window);

/// "open, 3 h left", "opens in 2 days".
std::string standingOf(const State& state, const Window& window, Time now);

/// The one that opens soonest; null if none will.
const Window* nextWindow(const State& state);

/// "weekend opens in 2 days, on production of team parks".
std::string describeComing(const State& state, const Window& window, Time now);

} // namespace headgate
