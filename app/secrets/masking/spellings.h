#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headgate {

/// A shorter secret would hide ordinary text all over a log, and so give itself away.
constexpr std::size_t shortestSecret = 4;

/// The texts that give a secret away: itself, each of its lines, and its encodings in base64 and hexadecimal.
std::vector<std::string> spellingsOf(std::string_view secret);

} // namespace headgate
