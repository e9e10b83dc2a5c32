#pragma once

#include "models/core/base/result.h"
#include "models/ports/config.h"

#include <filesystem>

namespace headgate {

/// A file that does not exist is an empty configuration. An unknown key is an error: it is usually a typo.
Result<Config> readConfig(const std::filesystem::path& file);
Result<Config> parseConfig(std::string_view text, const std::filesystem::path& file);

/// The file's text; empty if it does not exist.
Result<std::string> readConfigText(const std::filesystem::path& file);

} // namespace headgate
