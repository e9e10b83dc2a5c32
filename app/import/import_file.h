#pragma once

#include "models/ports/import.h"

#include <filesystem>

namespace headgate {

/// Hears how many of how many rows have been read.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// At most 250,000 rows and 64 MiB.
Result<Import> readImport(ImportKind kind, const std::filesystem::path& file, const Progress& progress = {});
Result<Import> parseImport(ImportKind kind, std::string_view text, const Progress& progress = {});

} // namespace headgate
