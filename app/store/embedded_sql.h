#pragma once

#include <string_view>
#include <vector>

namespace headgate {

// The text of the .sql files, compiled in, in the order of their names.

const std::vector<std::string_view>& queryFiles();
const std::vector<std::string_view>& migrationFiles();

} // namespace headgate
