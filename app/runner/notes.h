#pragma once

#include <filesystem>
#include <string>

#include <unistd.h>

namespace headgate {

// A note is a symbolic link. That is created with its content in one step, and never replaces another.

inline bool createNote(const std::filesystem::path& path, const std::string& content) {
    return ::symlink(content.c_str(), path.c_str()) == 0;
}

inline bool replaceNote(const std::filesystem::path& path, const std::string& content) {
    ::unlink(path.c_str());
    return createNote(path, content);
}

/// Returns an empty text if there is no such note.
inline std::string readNote(const std::filesystem::path& path) {
    std::error_code absent;
    return std::filesystem::read_symlink(path, absent).string();
}

} // namespace headgate
