#include "models/core/environments/shapes.h"

#include "models/core/base/enums.h"
#include "models/core/base/log_line.h"
#include "models/core/base/text.h"

#include <algorithm>

namespace headgate {

namespace {

constexpr std::string_view gapMark = "…";
constexpr std::string_view wordBreaks = " \t:=,;()[]{}<>|\"'`";
constexpr std::string_view decimalDigits = "0123456789";
constexpr std::string_view lowerLetters = "abcdefghijklmnopqrstuvwxyz";

/// A code such as E404 or TS2304 names a kind of error, although it has digits.
bool isErrorCode(std::string_view word) {
    const std::size_t letters = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return letters >= 1 && letters <= 3 && word.size() >= letters + 3 && word.size() <= letters + 4 &&
           word.find_first_not_of(decimalDigits, letters) == std::string_view::npos;
}

bool isFileName(std::string_view word) {
    const std::size_t dot = word.rfind('.');
    return dot != std::string_view::npos && dot + 1 < word.size() && word.size() - dot <= 9 &&
           word.find_first_not_of(lowerLetters, dot + 1) == std::string_view::npos;
}

bool isDateWord(std::string_view word) {
    constexpr auto words = spelled("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Jan", "Feb", "Mar",
                                   "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
    return std::ranges::find(words, word) != words.end();
}

bool isUnit(std::string_view word) {
    constexpr auto units =
        spelled("ms", "s", "sec", "second", "seconds", "min", "minute", "minutes", "h", "hour", "hours", "b",
                "bytes", "kb", "mb", "gb", "kib", "mib", "gib", "am", "pm", "utc", "gmt");
    return std::ranges::find(units, foldCase(word)) != units.end();
}

bool variesAmongSites(std::string_view word, std::string_view site) {
    return word == site || word.find_first_of("/\\") != std::string_view::npos || isFileName(word) ||
           isDateWord(word) ||
           (word.find_first_of(decimalDigits) != std::string_view::npos && !isErrorCode(word));
}

/// Returns the length of the word at the start. A path in quotes is one word even if it has spaces, and so is
/// an address.
std::size_t lengthOfWord(std::string_view rest, char before) {
    if (before == '"' || before == '\'') {
        const std::size_t end = rest.find(before);
        if (end != std::string_view::npos && (rest.starts_with('/') || rest.starts_with("./"))) {
            return end;
        }
    }
    const std::size_t end = std::min(rest.find_first_of(wordBreaks), rest.size());
    return end > 0 && rest.substr(end).starts_with("://")
               ? std::min(rest.find_first_of(" \"'>)"), rest.size())
               : end;
}

} // namespace

std::string shapeOf(std::string_view site, std::string_view message) {
    const std::size_t quoted = message.find(beforeLogLine);
    std::string shape(quoted == std::string_view::npos ? "" : beforeLogLine);
    std::string_view rest =
        quoted == std::string_view::npos ? message : message.substr(quoted + beforeLogLine.size());
    // While only spaces and colons follow a gap, this is where it ends. The parts of a date then make one
    // gap.
    std::size_t gapEnd = std::string::npos;
    while (!rest.empty()) {
        std::string_view word = rest.substr(0, lengthOfWord(rest, shape.empty() ? ' ' : shape.back()));
        word = word.substr(0, word.find_last_not_of('.') + 1);
        if (word.empty()) {
            const char mark = rest.front() == '\t' ? ' ' : rest.front();
            shape.append(mark == ' ' && shape.ends_with(' ') ? 0 : 1, mark);
            gapEnd = mark == ' ' || mark == ':' || mark == ',' ? gapEnd : std::string::npos;
            rest.remove_prefix(1);
            continue;
        }
        const bool isExitStatus = quoted == std::string_view::npos && shape.ends_with("status ");
        if (gapEnd != std::string::npos && (isUnit(word) || variesAmongSites(word, site))) {
            shape.resize(gapEnd);
        } else if (!isExitStatus && variesAmongSites(word, site)) {
            gapEnd = shape.append(gapMark).size();
        } else {
            shape += word;
            gapEnd = std::string::npos;
        }
        rest.remove_prefix(word.size());
    }
    return shape;
}

} // namespace headgate
