#pragma once

#include <string>
#include <string_view>

namespace headgate {

/// Fewer hexadecimal digits than this are not taken for the start of a hash.
constexpr std::size_t shortestHash = 7;

/// Whether a commit's name is a hash, whole or shortened, rather than a tag or nothing.
bool isHash(std::string_view commit);

/// Whether two names plainly mean one commit: a hash may be shortened. An empty name means none.
bool isSameCommit(std::string_view a, std::string_view b);

/// Returns a hash's first seven digits, or a whole tag. An empty name gives `ifEmpty`.
std::string shortCommit(std::string_view commit, std::string_view ifEmpty = "unknown");

} // namespace headgate
