#pragma once

#include "models/logs/known_lines.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace headgate {

/// How many lines of a log are shown around the line that tells why.
constexpr std::size_t excerptLines = 15;

/// The line of a failed build's log that best says why it failed. Lines end at '\n', and count from 0.
struct TellingLine {
    std::size_t number = 0;
    /// The first of the `excerptLines` lines to show. They include this one.
    std::size_t excerptStart = 0;
    /// Without colour codes, and without space at either end.
    std::string text;
};

/// Finds that line. One that `successful` also has is no cause, and is chosen only if the log has no other.
/// Returns nothing for a blank log.
std::optional<TellingLine> findTellingLine(std::string_view log, const KnownLines& successful = {});

} // namespace headgate
