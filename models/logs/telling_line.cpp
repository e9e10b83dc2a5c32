#include "models/logs/telling_line.h"

#include "models/logs/log_pattern.h"
#include "models/logs/plain_text.h"
#include "models/logs/signs.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

namespace headgate {

namespace {

struct WeighedLogLine {
    std::string_view raw;
    std::size_t number = 0;
    /// How many lines between this one and the next were taken for ordinary without being read.
    std::size_t unreadAfter = 0;
    LineRole role = LineRole::Other;
    int weight = 0;
    /// What the line gains or loses by its place among the others, in halves of a weight.
    int bonus = 0;

    [[nodiscard]] int score() const { return 2 * weight + bonus; }

    [[nodiscard]] bool canBeCause() const {
        return role == LineRole::Other || role == LineRole::Finding || role == LineRole::FailedTest;
    }

    [[nodiscard]] bool isTrouble() const { return weight >= 4; }
};

using WeighedLogLines = std::vector<WeighedLogLine>;

/// Some runners carry on after a command fails, and report how each one ended. Then only the lines between
/// the first failure and the success before it matter.
std::string_view outputOfFailedCommand(std::string_view log) {
    static const LogPattern success(R"(" exited with 0\.)");
    static const LogPattern failure(R"(" (failed and )?exited with [1-9]\d{0,9}(\.| during))");
    const auto end = failure.endIn(log);
    if (!end) {
        return log;
    }
    log = log.substr(0, log.find('\n', *end));
    while (const auto start = success.endIn(log)) {
        log.remove_prefix(std::min(log.find('\n', *start), log.size()));
    }
    return log;
}

/// Reads the lines that are neither blank nor known. To bound the time, it reads the last thousand or so in
/// full, and before them only some hundreds that mention a failure.
WeighedLogLines readLogLines(std::string_view part, const KnownLines& successful) {
    constexpr std::size_t bytesInFull = 90'000;
    constexpr std::size_t bytesInAll = 150'000;
    constexpr std::size_t mostKnownBytes = 1'000'000;
    constexpr std::size_t costOfALine = 20;
    WeighedLogLines lines;
    std::string buffer;
    std::size_t spent = 0;
    std::size_t unread = 0;
    std::size_t knownBytes = 0;
    for (std::size_t taken = 0; !part.empty() && taken < mostLogLinesRead && spent < bytesInAll; ++taken) {
        const std::string_view raw = takeLastLogLine(part);
        const std::string_view text = plainLogText(raw, buffer);
        if (text.empty()) {
            continue;
        }
        const bool inFull = lines.empty() || (spent < bytesInFull && knownBytes < mostKnownBytes);
        if (!inFull && !mentionsFailure(text)) {
            ++unread;
        } else if (successful.has(text)) {
            knownBytes += text.size();
        } else {
            const LineSigns signs = signsOfLine(text);
            lines.push_back({.raw = raw,
                             .unreadAfter = std::exchange(unread, 0),
                             .role = signs.role,
                             .weight = signs.weight});
            spent += std::min(text.size(), bytesReadForSigns) + costOfALine;
        }
    }
    std::ranges::reverse(lines);
    return lines;
}

void numberLogLines(WeighedLogLines& lines, std::string_view log) {
    std::size_t number = 0;
    const char* counted = log.data();
    for (WeighedLogLine& line : lines) {
        number += static_cast<std::size_t>(std::count(counted, line.raw.data(), '\n'));
        counted = line.raw.data() + line.raw.size();
        line.number = number;
    }
}

/// A line that says little may still be the cause if the lines beside it point to it.
void weighByNeighbours(WeighedLogLines& lines) {
    using enum LineRole;
    WeighedLogLine none;
    WeighedLogLine* before = &none;
    for (WeighedLogLine& line : lines) {
        const bool endsQuietly = line.role == Verdict && before->canBeCause() && !before->isTrouble();
        const bool startsTrace = line.role == Detail && before->isTrouble() && before + 1 == &line;
        if (line.role == Rethrow) {
            before->bonus -= 10;
        } else if (endsQuietly || startsTrace) {
            // A command's last words count for more, and so does a message with a stack trace or source code.
            before->bonus += 3;
        } else if (line.canBeCause()) {
            if (before->role == TestHeading) {
                line.role = FailedTest;
                line.weight = std::max(line.weight, 9);
            } else if (before->role == Heading) {
                line.weight = std::max(line.weight, 7) + 3;
            } else if (before->isTrouble() && before->weight >= line.weight) {
                // Of a run of like errors, the later ones tend to follow from the first.
                line.bonus -= 3;
            }
        }
        if (line.role != Detail) {
            before = &line;
        }
    }
}

/// A harmless error tends to stand alone, but a real one has more of its kind near it and a verdict after it.
void weighByClusters(WeighedLogLines& lines) {
    constexpr std::size_t near = 5;
    constexpr std::size_t verdictWithin = 20;
    const auto isVerdict = [](const WeighedLogLine& line) { return line.role == LineRole::Verdict; };
    for (std::size_t i = 0; i < lines.size(); ++i) {
        WeighedLogLine& line = lines[i];
        if (line.weight <= 0 || !line.canBeCause()) {
            continue;
        }
        int others = 0;
        for (std::size_t j = i - std::min(i, near); j < std::min(lines.size(), i + near + 1); ++j) {
            others += lines[j].raw != line.raw && (lines[j].weight >= 3 || isVerdict(lines[j])) ? 1 : 0;
        }
        line.bonus += std::min(others, 3);
        if (std::ranges::any_of(std::span(lines).subspan(i) | std::views::take(verdictWithin), isVerdict)) {
            line.bonus += 2;
        }
    }
}

/// The more a build did after a line, the less likely it is that the line ended it. Stack frames, summaries
/// and further errors are not work done, so they do not count.
void weighByDistanceFromEnd(WeighedLogLines& lines) {
    using enum LineRole;
    std::size_t ordinary = 0;
    int commands = 0;
    for (WeighedLogLine& line : lines | std::views::reverse) {
        ordinary += line.unreadAfter;
        // A mere word such as "missing" is believed only close to the end.
        const std::size_t close = line.weight <= 4 ? 4 : 16;
        // The loss is bounded, so that a plain error anywhere beats a last line that says nothing.
        const int doublings = std::min(static_cast<int>(std::bit_width(ordinary / close)), 8);
        line.bonus -= 2 * doublings + 3 * std::min(commands, 2);
        commands += line.role == Command ? 1 : 0;
        ordinary += line.role == Routine || (line.role == Other && !line.isTrouble()) ? 1 : 0;
    }
}

/// Finds the line that says why a test failed: trouble right after its name, or a plain error further down.
WeighedLogLine* reasonOfTest(std::span<WeighedLogLine> after) {
    using enum LineRole;
    constexpr std::size_t near = 3;
    constexpr std::size_t far = 30;
    for (std::size_t i = 0; i < std::min(after.size(), far); ++i) {
        WeighedLogLine& line = after[i];
        if (line.role == FailedTest || line.role == Routine || line.role == Verdict || line.role == Command) {
            break;
        }
        if (line.weight >= (i < near ? 6 : 9)) {
            return &line;
        }
    }
    return nullptr;
}

bool startsWithDetails(std::span<const WeighedLogLine> lines) {
    return !lines.empty() &&
           (lines[0].role == LineRole::Detail || (lines[0].role == LineRole::Other && lines[0].isTrouble()));
}

/// Compilers and test runners go on after an error, and people start with the first. A runner may list a
/// failed test long before it gives the details, so the first test with details is preferred.
void weighFindingsAndTests(WeighedLogLines& lines) {
    using enum LineRole;
    WeighedLogLine* first = nullptr;
    bool firstHasDetails = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        WeighedLogLine* line = &lines[i];
        if ((line->role != Finding && line->role != FailedTest) || line->weight < 7) {
            continue;
        }
        const auto after = std::span(lines).subspan(i + 1);
        bool hasDetails = line->role == Finding || startsWithDetails(after);
        if (WeighedLogLine* reason = line->role == FailedTest ? reasonOfTest(after) : nullptr) {
            // The reason says more than the test's name.
            reason->bonus += std::max(0, line->score() + 1 - reason->score()) + 2;
            line = reason;
            hasDetails = true;
        }
        if (first == nullptr || (hasDetails && !firstHasDetails)) {
            first = line;
            firstHasDetails = hasDetails;
        }
    }
    if (first != nullptr) {
        first->bonus += 6;
    }
}

/// Of the excerpts that hold the line, this is the one with the most signs of trouble and the most to read.
std::size_t startOfExcerpt(const WeighedLogLines& lines, std::size_t number) {
    constexpr int usualLinesBefore = 6;
    std::size_t best = number;
    int mostWorth = std::numeric_limits<int>::min();
    for (std::size_t start = number - std::min(number, excerptLines - 1); start <= number; ++start) {
        int worth = -std::abs(static_cast<int>(number - start) - usualLinesBefore);
        for (auto line = std::ranges::lower_bound(lines, start, {}, &WeighedLogLine::number);
             line != lines.end() && line->number < start + excerptLines; ++line) {
            worth += 2 + std::max(0, line->weight);
        }
        if (worth > mostWorth) {
            mostWorth = worth;
            best = start;
        }
    }
    return best;
}

} // namespace

std::optional<TellingLine> findTellingLine(std::string_view log, const KnownLines& successful) {
    const std::string_view part = outputOfFailedCommand(log);
    WeighedLogLines lines = readLogLines(part, successful);
    if (lines.empty() && part.size() < log.size()) {
        lines = readLogLines(log, successful);
    }
    if (lines.empty()) {
        lines = readLogLines(log, {});
    }
    if (lines.empty()) {
        return std::nullopt;
    }
    numberLogLines(lines, log);
    weighByNeighbours(lines);
    weighByClusters(lines);
    weighByDistanceFromEnd(lines);
    weighFindingsAndTests(lines);

    // Among errors the first wins a tie, but among lines that say nothing the last does.
    const WeighedLogLine* best = &lines.front();
    for (const WeighedLogLine& line : lines) {
        if (line.score() > best->score() || (line.score() == best->score() && !best->isTrouble())) {
            best = &line;
        }
    }
    std::string buffer;
    return TellingLine{.number = best->number,
                       .excerptStart = startOfExcerpt(lines, best->number),
                       .text = std::string(plainLogText(best->raw, buffer))};
}

} // namespace headgate
