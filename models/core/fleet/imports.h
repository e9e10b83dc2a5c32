#pragma once

#include "models/core/commands/commands.h"

namespace headgate {

/// Whether a command is an import so large that other sites would wait for it.
bool needsSlices(const Command& command);

/// Splits a large import into commands to apply one at a time, in order. `checked` is the
/// outcome of its preview.
std::vector<Command> slicesOf(const Command& command, const Outcome& checked);

} // namespace headgate
