#pragma once

#include <algorithm>
#include <string_view>

namespace headgate {

/// The length of the escape sequence or control character that `text` begins with; 0 if it begins with
/// something that a reader would see, or with a tab or a line break. It is longer than `text` if the rest has
/// yet to come.
///
/// Whatever shows a log drops exactly these, and the masker looks through exactly these. If the two
/// disagreed, showing a log could put a secret back together.
constexpr std::size_t invisiblePrefixOf(std::string_view text) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    const std::size_t unfinished = text.size() + 1;
    if (byte(0) == 0xC2) { // U+0080 to U+009F.
        return text.size() < 2 ? unfinished : byte(1) >= 0x80 && byte(1) < 0xA0 ? 2 : 0;
    }
    if (byte(0) == 0xE2) { // Line separators, and marks that turn the direction of text.
        const bool begins = text.size() < 2 || byte(1) == 0x80 || byte(1) == 0x81;
        return text.size() < 3 ? (begins ? unfinished : 0)
               : (byte(1) == 0x80 && byte(2) >= 0xA8 && byte(2) <= 0xAE) ||
                       (byte(1) == 0x81 && byte(2) >= 0xA6 && byte(2) <= 0xA9)
                   ? 3
                   : 0;
    }
    if (text[0] != '\x1b') {
        return (byte(0) < 0x20 && text[0] != '\t' && text[0] != '\n' && text[0] != '\r') || byte(0) == 0x7F
                   ? 1
                   : 0;
    }
    if (text.size() < 2) {
        return unfinished;
    }
    if (text[1] == ']') { // A title or a link, up to its terminator.
        return std::min(text.find_first_of("\a\x1b\n", 2), unfinished);
    }
    if (text[1] == '[' || text[1] == '(' || text[1] == ')') { // Colours, movements and character sets.
        std::size_t last = 2;
        while (text[1] == '[' && last < text.size() && byte(last) >= 0x20 && byte(last) < 0x40) {
            ++last;
        }
        return last < text.size() && (byte(last) < 0x20 || byte(last) >= 0x7F) ? last : last + 1;
    }
    return text[1] == '\\' ? 2 : 1;
}

} // namespace headgate
