#pragma once

#include "app/os/home.h"
#include "app/service/unsent_logs.h"
#include "app/store/log_store.h"
#include "models/ports/history.h"
#include "models/ports/operations.h"
#include "models/support/worker.h"

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

namespace headgate {

/// Carries logs into the database on a thread of its own, all that are due in one batch. While this process
/// leads, it also deletes the logs and builds that are past their limits.
class LogKeeper final : public LogSink, public Observer {
public:
    LogKeeper(Database database, History& history, Home home, Candidate self)
        : store_(std::move(database)), history_(history), home_(std::move(home)), self_(std::move(self)) {}

    ~LogKeeper() override { stop(); }

    void start(Operations& operations);
    /// No `done` is called once this returns.
    void stop();

    void follow(LogId log, const std::filesystem::path& file) override;
    void finish(LogId log, const std::filesystem::path& file, std::function<void()> done) override;
    void post(LogId log, std::string text, std::optional<std::int64_t> offset,
              std::vector<std::string> secrets, std::function<void(bool)> done) override;

    void explain(const Build& build, Report failure, std::optional<std::string> text,
                 std::function<void(Report)> done) override;

    void connected(const Identity& identity) override;

    void updated(const std::shared_ptr<const Update>& /*update*/, const State& /*state*/) override {}

    void lost(const std::string& /*why*/) override {}

private:
    struct Source {
        std::filesystem::path file;
        std::int64_t stored = 0; ///< As last seen. The database corrects it if it is wrong.
        bool ended = false;
        std::vector<std::function<void()>> waiting; ///< To be told once it is stored whole.
    };

    struct Post {
        LogId log;
        std::string text;
        std::optional<std::int64_t> offset;
        std::vector<std::string> secrets;
        std::function<void(bool)> done;
    };

    struct Limits {
        std::int64_t logBytes = 0;
        std::optional<int> buildDays;
    };

    void later(std::function<void()> task);
    void run(const std::stop_token& stop, Operations& operations);
    bool attempt(const std::function<void()>& write);
    bool shipFiles(bool growingToo);
    void shipPosts();
    void takeUpUnsent();
    [[nodiscard]] UnsentLogs unsent();
    void tidy(Operations& operations);
    void prune(const Limits& limits);

    // Used only on its own thread.
    LogStore store_;
    History& history_;
    Home home_;
    Candidate self_;
    std::map<LogId, Source> sources_;
    LogId shippedLast_; ///< The next batch goes on after it, so that a loud build starves no other.
    std::list<Post> posts_;
    std::string trouble_;

    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::vector<std::function<void()>> tasks_;
    UnsentLogs unsent_;
    std::jthread thread_;
    std::atomic<bool> stopped_ = false;
    Worker explainer_; ///< Reading a successful log must not delay the storing of others.
};

} // namespace headgate
