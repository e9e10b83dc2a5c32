#pragma once

#include "models/core/base/ids.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace headgate {

/// One line of valid UTF-8 of about `maxBytes` at most. Control characters become spaces, so that the
/// result is safe in PostgreSQL and in a terminal.
std::string plainLine(std::string_view text, std::size_t maxBytes = 1000);

/// A build's output as plain text: lines and tabs stay, colours and other terminal commands go.
std::string plainLog(std::string_view text);

/// Someone's input, shortened and in quotes, for a message.
std::string quote(std::string_view text);

/// One line in which nothing can be taken for Markdown, HTML or a mention.
std::string asMarkdownText(std::string_view text);

/// Lower-cases ASCII letters: how forges compare repository names.
std::string foldCase(std::string_view text);
std::string capitalised(std::string_view text);
std::string_view trimmed(std::string_view text);

/// Counts a noun, as in "1 build" or "3 builds".
std::string counted(std::size_t count, std::string_view noun);

/// Lists names, as in "a, b, c and 4 more". `names` are the first of `total`.
std::string listed(const std::vector<std::string>& names, std::size_t total = 0);

/// Returns a build's label, such as "#12".
std::string label(BuildId id);

/// Replaces every occurrence of a part.
std::string replaced(std::string text, std::string_view part, std::string_view with);

/// Unlike std::hash, this gives the same value with every compiler.
std::uint32_t stableHashOf(std::string_view text);

} // namespace headgate
