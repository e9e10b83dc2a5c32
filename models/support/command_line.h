#pragma once

#include "models/core/base/result.h"

#include <vector>

namespace headgate {

/// Splits a typed command into a program and its arguments, honouring quotes and backslashes. What only a
/// shell would understand, such as `&&` or `$HOME`, is refused rather than passed on as an argument.
Result<std::vector<std::string>> splitCommand(std::string_view line);

/// The reverse.
std::string joinCommand(const std::vector<std::string>& words);

} // namespace headgate
