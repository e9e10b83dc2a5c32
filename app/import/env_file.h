#pragma once

#include "models/core/commands/variable_commands.h"

namespace headgate {

/// Reads a .env file: NAME=VALUE on each line, with comments, `export`, quotes and values of several lines.
/// Of a name that is set twice, the last value counts. A refusal names the line, and repeats nothing of a
/// value.
Result<std::vector<SetVariables::Item>> parseEnvFile(std::string_view text);

} // namespace headgate
