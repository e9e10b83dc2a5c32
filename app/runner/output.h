#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace headgate {

/// Whether `inner` is `outer`, or lies below it. Only the spelling of the two counts.
bool liesWithin(const std::filesystem::path& inner, const std::filesystem::path& outer);

/// Returns the real path of a folder within `top`. There is none if it is missing, or if a link leads out.
std::optional<std::filesystem::path> folderWithin(const std::filesystem::path& top,
                                                  const std::filesystem::path& relative);

/// Makes what a build left fit to be served: everyone may read it, and only its owner write. Returns why it
/// must not be served, or an empty text. It must hold a file, and no link that leaves it.
std::string prepareOutput(const std::filesystem::path& folder);

/// Returns the room that a folder takes on its disk.
std::int64_t bytesOf(const std::filesystem::path& folder);

} // namespace headgate
