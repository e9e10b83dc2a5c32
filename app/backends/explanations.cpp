#include "app/backends/explanations.h"

#include "models/core/base/log_line.h"
#include "models/core/base/text.h"
#include "models/logs/telling_line.h"
#include "models/ports/store.h"

namespace headgate {

namespace {

/// A progress bar draws its line again after each carriage return, and only the last drawing counts.
std::string asShown(std::string_view line) {
    line = line.substr(0, line.find_last_not_of('\r') + 1);
    return plainLine(replaced(plainLog(line.substr(line.rfind('\r') + 1).substr(0, 4000)), "\t", "    "),
                     500);
}

} // namespace

std::string quoteFrom(std::string_view log, std::string_view successfulLog) {
    constexpr std::size_t mostQuoted = 200;
    const auto found = findTellingLine(log, KnownLines(successfulLog));
    return found ? std::string(beforeLogLine) + plainLine(found->text, mostQuoted) : "";
}

Result<LogExcerpt> excerptOf(History& history, const Build& build, const Result<LogPiece>& log) {
    HEADGATE_TRY(log);
    KnownLines usual;
    try {
        usual = KnownLines(history.successfulLogBefore(build));
    } catch (const StoreError& error) {
        return fail({Fault::Unavailable, error.what()});
    }
    const auto found = findTellingLine(log->text, usual);
    if (!found) {
        return fail(Fault::NotFound, "The build printed nothing.");
    }
    LogExcerpt excerpt;
    std::string_view rest = log->text;
    for (std::size_t number = 0; !rest.empty() && number < found->excerptStart + excerptLines; ++number) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        if (number >= found->excerptStart) {
            excerpt.lines.push_back({number + 1, asShown(line), usual.has(line), number == found->number});
        }
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    return excerpt;
}

} // namespace headgate
