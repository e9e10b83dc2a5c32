#pragma once

#include "app/store/log_store.h"
#include "models/ports/operations.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

namespace headgate {

/// Carries logs from files into the database on a thread of its own and, while this process leads, deletes
/// the logs and builds that are past their limits.
class LogKeeper final : public LogSink {
public:
    LogKeeper(Database database, Candidate self) : store_(std::move(database)), self_(std::move(self)) {}

    ~LogKeeper() override { stop(); }

    void start(Operations& operations);
    /// No `done` is called once this returns.
    void stop();

    void follow(LogId log, const std::filesystem::path& file) override;
    void drop(LogId log) override;
    void finish(LogId log, const std::filesystem::path& file, std::function<void(bool)> done) override;
    void post(LogId log, std::string text, std::optional<std::int64_t> offset,
              std::function<void(bool)> done) override;

private:
    struct Source {
        std::filesystem::path file;
        std::int64_t stored = 0; ///< As last seen. Only a larger file is worth a look at the database.
        bool ended = false;
    };

    struct Limits {
        std::int64_t logBytes = 0;
        std::optional<int> buildDays;
    };

    void later(std::function<void()> task);
    void run(const std::stop_token& stop, Operations& operations);
    bool attempt(bool final, const std::function<void()>& write);
    void ship(LogId log, Source& source);
    void shipGrown();
    void prune(const Limits& limits);

    // Used only on its own thread.
    LogStore store_;
    Candidate self_;
    std::map<LogId, Source> sources_;
    std::string trouble_;

    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::deque<std::function<void()>> tasks_;
    std::jthread thread_;
};

} // namespace headgate
