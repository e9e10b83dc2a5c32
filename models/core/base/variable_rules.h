#pragma once

#include "models/core/base/result.h"

#include <string>
#include <vector>

namespace headgate {

constexpr std::size_t mostVariableBytes = std::size_t{64} << 10U;

/// Accepts a name that a shell could export, unless it is one of Headgate's own.
Result<> checkVariableName(std::string_view name);

/// Accepts up to 64 KiB of UTF-8 without a NUL. The refusal never repeats the value.
Result<> checkVariableValue(std::string_view name, std::string_view value);

/// Whether a back end with these `site_variables` takes a variable. A name that decides which code a program
/// loads, such as PATH or LD_PRELOAD, must be listed as it is: no wildcard covers it.
bool allowsVariable(const std::vector<std::string>& patterns, const std::string& name);

} // namespace headgate
