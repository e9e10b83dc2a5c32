#include "models/core/base/text.h"

#include "models/core/base/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <random>

#include <utf8proc.h>

namespace headgate {
namespace {

constexpr char32_t malformed = 0xFFFFFFFF;

struct Character {
    char32_t code;
    std::size_t bytes;
};

Character firstCharacter(std::string_view text) {
    if (const auto lead = static_cast<unsigned char>(text.front()); lead < 0x80) {
        return {lead, 1};
    }
    utf8proc_int32_t code = 0;
    const auto bytes =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    return bytes > 0 ? Character{static_cast<char32_t>(code), static_cast<std::size_t>(bytes)}
                     : Character{malformed, 1};
}

/// Control characters here include the line separators, and the marks that reverse the direction of text.
bool isControl(char32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

} // namespace

std::string plainLine(std::string_view text, std::size_t maxBytes) {
    std::string line;
    while (!text.empty() && line.size() < maxBytes) {
        const auto [code, bytes] = firstCharacter(text);
        if (code == malformed) {
            line += "\uFFFD";
        } else {
            line += isControl(code) ? " " : text.substr(0, bytes);
        }
        text.remove_prefix(bytes);
    }
    return text.empty() ? line : line + "…";
}

std::string plainLog(std::string_view text) {
    std::string log;
    while (!text.empty()) {
        auto [code, bytes] = firstCharacter(text);
        if (const std::size_t invisible = invisiblePrefixOf(text); invisible > 0) {
            bytes = std::min(invisible, text.size());
        } else if (code == malformed) {
            log += "\uFFFD";
        } else if (code == '\r') {
            log += text.starts_with("\r\n") ? "" : "\n";
        } else {
            log += text.substr(0, bytes);
        }
        text.remove_prefix(bytes);
    }
    return log;
}

std::string quote(std::string_view text) {
    return '"' + plainLine(text, 80) + '"';
}

std::string asMarkdownText(std::string_view text) {
    std::string escaped;
    const std::string line = plainLine(text, 4000);
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char c = line[at];
        // People also read it in a terminal, so a sign is left alone where it cannot begin a heading, a link
        // or an emoji.
        const bool beforeAWord = at + 1 < line.size() && line[at + 1] != ' ' &&
                                 std::isdigit(static_cast<unsigned char>(line[at + 1])) == 0;
        if (std::string_view("\\`*_[]<>|&~!@$").find(c) != std::string_view::npos ||
            (c == '#' && (at == 0 || beforeAWord)) || (c == ':' && beforeAWord)) {
            escaped += '\\';
        }
        escaped += c;
    }
    return escaped;
}

std::string foldCase(std::string_view text) {
    std::string folded(text);
    for (char& letter : folded) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return folded;
}

std::string capitalised(std::string_view text) {
    std::string result(text);
    if (!result.empty() && result.front() >= 'a' && result.front() <= 'z') {
        result.front() = static_cast<char>(result.front() - 'a' + 'A');
    }
    return result;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& names, std::size_t total) {
    constexpr std::size_t most = 10;
    const std::size_t shown = std::min(names.size(), most);
    const std::size_t others = std::max(total, names.size()) - shown;
    const std::string text =
        fmt::format("{}", fmt::join(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(shown), ", "));
    return others == 0 ? text : fmt::format("{} and {} more", text, others);
}

std::string label(BuildId id) {
    return fmt::format("#{}", id.value);
}

std::string replaced(std::string text, std::string_view part, std::string_view with) {
    for (std::size_t at = 0; !part.empty() && (at = text.find(part, at)) != std::string::npos;
         at += with.size()) {
        text.replace(at, part.size(), with);
    }
    return text;
}

std::uint32_t stableHashOf(std::string_view text) {
    const std::vector<unsigned char> bytes(text.begin(), text.end());
    std::array<std::uint32_t, 1> hash{};
    std::seed_seq(bytes.begin(), bytes.end()).generate(hash.begin(), hash.end());
    return hash.front();
}

} // namespace headgate
