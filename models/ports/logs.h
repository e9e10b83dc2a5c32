#pragma once

#include "models/core/records/build.h"
#include "models/core/records/report.h"

#include <filesystem>
#include <functional>
#include <vector>

namespace headgate {

/// Of a long log, its start and its end are kept.
constexpr std::size_t logHeadBytes = std::size_t{4} << 20U;
constexpr std::size_t logTailBytes = std::size_t{1} << 20U;
/// The runner bounds a log, but a build could write to the file itself.
constexpr std::int64_t mostLogBytes = 2 * (logHeadBytes + logTailBytes);

/// Each hand-off of a build has a log of its own.
struct LogId {
    BuildId build;
    int attempt = 0;
    std::int64_t tag = 0; ///< Nothing is stored for a build that has another.

    static LogId of(const Build& build) { return {build.id, build.attempt, build.tag}; }

    auto operator<=>(const LogId&) const = default;
};

struct LogPiece {
    std::string text;
    std::int64_t next = 0; ///< The offset at which to go on.
};

/// The lines of a failed build's log around the one that tells why.
struct LogExcerpt {
    struct Line {
        std::size_t number = 0; ///< Lines count from 1.
        std::string text;
        bool usual = false; ///< The last successful log has it too.
        bool telling = false;
    };

    std::vector<Line> lines;
};

/// Stores logs in the database, in the background. Callable from any thread; no call blocks, and each `done`
/// runs on another thread.
class LogSink {
public:
    virtual ~LogSink() = default;

    /// Stores a file as it grows, from where the stored log ends.
    virtual void follow(LogId log, const std::filesystem::path& file) = 0;
    /// Stores the rest of the file, however long that takes: if this process ends first, the next one of its
    /// data folder does it. `done` may be null.
    virtual void finish(LogId log, const std::filesystem::path& file, std::function<void()> done) = 0;
    /// Adds text that others wrote. With `offset`, which counts what they have sent, a repeat adds nothing.
    /// The build's own `secrets` are hidden, besides those that the process knows.
    virtual void post(LogId log, std::string text, std::optional<std::int64_t> offset,
                      std::vector<std::string> secrets, std::function<void(bool stored)> done) = 0;

    /// Adds to a failure's message the line of its log that tells why. Without `text`, the stored log is
    /// read.
    virtual void explain(const Build& build, Report failure, std::optional<std::string> text,
                         std::function<void(Report)> done) = 0;
};

} // namespace headgate
