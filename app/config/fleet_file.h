#pragma once

#include "models/core/commands/apply_command.h"

namespace headgate {

// A fleet's settings as TOML, which `export` writes and `apply` reads.

/// Keys are sorted, and those at their default are left out, so that the same settings always give the same
/// text.
std::string writeFleetFile(const FleetSettings& settings);

/// An unknown key or a wrong type is refused by its line.
Result<FleetSettings> parseFleetFile(std::string_view text);

} // namespace headgate
