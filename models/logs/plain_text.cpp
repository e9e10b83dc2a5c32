#include "models/logs/plain_text.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace headgate {

namespace {

bool isSpaceOrControlByte(char byte) {
    return static_cast<unsigned char>(byte) <= ' ';
}

/// Most lines have none, and testing eight bytes at once spares them a slow copy.
bool hasControlByte(std::string_view text) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    for (std::uint64_t eight = 0; text.size() >= sizeof eight; text.remove_prefix(sizeof eight)) {
        std::memcpy(&eight, text.data(), sizeof eight);
        if (((eight - ones * ' ') & ~eight & ones * 0x80) != 0) {
            return true;
        }
    }
    return std::ranges::any_of(text, [](unsigned char byte) { return byte < ' '; });
}

/// Takes the byte after ESC, and returns the byte after the whole code.
const char* pastTerminalCode(const char* at, const char* end) {
    if (at != end && *at == ']') {
        // A link or a window's title runs to BEL or to the next code.
        return std::find_if(at, end, [](char byte) { return byte == '\a' || byte == '\x1b'; });
    }
    const bool hasParameters = at != end && *at == '[';
    const char lastInner = hasParameters ? '?' : '/';
    at += hasParameters ? 1 : 0;
    while (at != end && *at >= ' ' && *at <= lastInner) {
        ++at;
    }
    return at != end && *at >= '0' && *at <= '~' ? at + 1 : at;
}

std::string_view withoutTerminalCodes(std::string_view line, std::string& buffer) {
    if (buffer.size() < line.size()) {
        buffer.resize(line.size());
    }
    char* const start = buffer.data();
    char* out = start;
    bool returned = false;
    for (const char *at = line.data(), *end = at + line.size(); at != end;) {
        const char byte = *at++;
        if (!isSpaceOrControlByte(byte)) {
            out = returned ? start : out;
            returned = false;
            *out++ = byte;
        } else if (byte == ' ' || byte == '\t') {
            *out++ = byte;
        } else if (byte == '\x1b') {
            at = pastTerminalCode(at, end);
        } else if (byte == '\r') {
            returned = true;
        }
    }
    return {start, out};
}

} // namespace

std::string_view takeLastLogLine(std::string_view& log) {
    const auto end = std::find_if_not(log.rbegin(), log.rend(), isSpaceOrControlByte);
    const auto start = std::find(end, log.rend(), '\n');
    const std::string_view line(start.base(), end.base());
    log = {log.begin(), start.base()};
    return line;
}

std::string_view plainLogText(std::string_view line, std::string& buffer) {
    if (hasControlByte(line)) {
        line = withoutTerminalCodes(line, buffer);
    }
    const char* first = line.data();
    const char* last = first + line.size();
    while (first != last && isSpaceOrControlByte(*first)) {
        ++first;
    }
    while (first != last && isSpaceOrControlByte(last[-1])) {
        --last;
    }
    return {first, last};
}

} // namespace headgate
