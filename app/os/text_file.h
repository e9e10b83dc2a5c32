#pragma once

#include "models/core/base/result.h"

#include <filesystem>

namespace headgate {

/// A file's text as UTF-8. It must be UTF-8, or UTF-16 or UTF-32 with a byte order mark.
Result<std::string> readTextFile(const std::filesystem::path& path, std::size_t maxMebibytes);

/// Replaces a file in one step, so that a reader sees the old content or the new.
Result<> writeFile(const std::filesystem::path& path, std::string_view content);

} // namespace headgate
