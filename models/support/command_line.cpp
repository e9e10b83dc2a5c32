#include "models/support/command_line.h"

#include <fmt/format.h>

#include <optional>

namespace headgate {
namespace {

constexpr std::string_view shellOnly = "|&;<>()$`";

bool among(std::string_view set, char c) {
    return set.find(c) != std::string_view::npos;
}

} // namespace

// Not wordexp(3), which would expand variables now, and so write their values into the configuration.
Result<std::vector<std::string>> splitCommand(std::string_view line) {
    std::vector<std::string> words;
    bool inWord = false;
    char openQuote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const char c = line[i];
        if (openQuote == 0 && among(" \t\r\n", c)) {
            inWord = false;
            continue;
        }
        const bool starts = !std::exchange(inWord, true);
        if (starts) {
            words.emplace_back();
        }
        if (c == openQuote || (openQuote == 0 && among("'\"", c))) {
            openQuote = c == openQuote ? '\0' : c;
        } else if (c == '\\' && i + 1 < line.size() &&
                   (openQuote == 0 || (openQuote == '"' && among("\"\\$`", line[i + 1])))) {
            words.back() += line[++i];
        } else if (openQuote == 0 && (among(shellOnly, c) || (starts && c == '~'))) {
            return fail(Fault::Invalid,
                        "The command has \"{}\", which needs a shell, and builds run without one. Put it in "
                        "a script, or write: sh -c '…'",
                        c);
        } else {
            words.back() += c;
        }
    }
    if (openQuote != 0) {
        return fail(Fault::Invalid, "The command opens a quote ({}) and never closes it.", openQuote);
    }
    if (words.empty() || words.front().empty()) {
        return fail(Fault::Invalid, "Give the command that builds the site, such as /srv/build.sh");
    }
    return words;
}

std::string joinCommand(const std::vector<std::string>& words) {
    std::vector<std::string> spelled;
    for (const std::string& word : words) {
        if (!word.empty() &&
            word.find_first_of(" \t\r\n'\"\\~" + std::string(shellOnly)) == std::string::npos) {
            spelled.push_back(word);
            continue;
        }
        std::string& quoted = spelled.emplace_back("'");
        for (const char c : word) {
            quoted += c == '\'' ? R"('\'')" : std::string(1, c);
        }
        quoted += '\'';
    }
    return fmt::format("{}", fmt::join(spelled, " "));
}

} // namespace headgate
