#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Finds a window by its name in any letter case, or returns null.
const Window* windowNamed(const State& state, std::string_view name);

/// Reads the times of a window that is not stored yet.
Result<Window> planWindow(const Context& context, const AddWindow& command);

/// Checks and stores a window, whose scope the caller has checked.
Result<Outcome> addWindow(const Context& context, const AddWindow& command);

/// The command that would add this window again. Its times are empty if it will not open again.
AddWindow termsOf(const State& state, const Window& window);

/// Opens each window whose time has come, however late this process looks.
void openWindows(const Context& context);

/// Moves a site's windows to its new name. With no new name, it removes them.
void moveWindows(Draft& draft, const std::string& site, const std::optional<std::string>& newName);

/// Describes a window's times, as in "Fri 17:00 to Mon 08:00 Europe/Zurich" or "22:00 to 06:00 UTC daily".
std::string describeTimes(const Window& window, const State& state);

/// Describes what a window covers, as in "production of team parks" or "all builds".
std::string describeScope(const Window& window);

/// Returns the control of an open window, or null if the window is closed.
const Control* openingOf(const State& state, const Window& window);

/// Says where a window stands, as in "open, 3 h left" or "opens in 2 days".
std::string standingOf(const State& state, const Window& window, Time now);

/// Returns the window that opens soonest, or null if none will.
const Window* nextWindow(const State& state);

/// Announces a window, as in "weekend opens in 2 days, on production of team parks".
std::string describeComing(const State& state, const Window& window, Time now);

} // namespace headgate
