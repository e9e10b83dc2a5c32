#pragma once

#include "models/core/base/time.h"

#include <optional>
#include <vector>

namespace headgate {

// Values as people and spreadsheets write them. Each reader returns none for a blank cell.

/// Empty, or a usual way to say so: "null", "n/a", "-", "never".
bool isBlank(std::string_view cell);

Result<std::optional<bool>> readFlag(std::string_view cell);

/// Refuses 1,234 and 1.234, which mean different things in different countries.
Result<std::optional<double>> readNumber(std::string_view cell);
Result<std::optional<int>> readWholeNumber(std::string_view cell);

/// Splits a list at its commas, and trims each item. A comma within a regular expression, such as
/// /^v\d{1,3}$/, separates nothing.
std::vector<std::string> splitList(std::string_view list);

} // namespace headgate
