#pragma once

#include <string>

namespace headgate {

/// In a failed build's message, this comes before a line of its log. Texts that quote the message, such as
/// alerts, end with it.
constexpr std::string_view beforeLogLine = " Its log says: ";

/// Cuts the quoted line of a log from a text, for the audit log and for those who may not read logs.
inline void removeLogLine(std::string& text) {
    text.resize(std::min(text.find(beforeLogLine), text.size()));
}

} // namespace headgate
