#pragma once

#include "app/operations/host.h"
#include "models/ports/config.h"
#include "models/support/worker.h"

#include <mutex>

namespace headgate::http {

/// What the API needs of the machine that serves it. The three in the middle block.
struct Machine {
    std::function<Config()> config;
    std::function<std::string()> label;
    std::function<Result<LogPiece>(const std::string& database, const Build&, std::int64_t offset)> readLog;
    LogSink* logs = nullptr;
    std::function<Result<Import>(const std::string& backend, const std::string& app)> readProjects;
    std::function<Result<Receipt>(const Command&, const Actor&, bool dryRun)> importInSlices;
    std::function<std::string()> sealingKey;
    std::function<std::vector<std::string>(const State&, const Build&)> secretsOf;
    std::function<Result<LogExcerpt>(const Build&, const Result<LogPiece>&)> excerptOf;
};

/// Runs operations on a server's engine, and their reads of the history on threads of their own.
class EngineHost final : public ops::Host {
public:
    EngineHost(History& history, Machine givenMachine)
        : machine(std::move(givenMachine)), history_(history) {}

    const Machine machine;
    Operations* engine = nullptr;
    ops::Tallies counted;

    void setDatabase(const std::string& database);
    /// Waits for the reads in hand.
    void stop();

    /// A large import blocks the calling thread until its last slice is applied.
    void execute(Order order) override;
    void inspect(const std::optional<Excerpt>& enough, std::function<void(const State*, Time)> look) override;
    void read(Pace pace, std::function<void(History&)> work) override;

    [[nodiscard]] const ops::Tallies* tallies() const override { return &counted; }

    std::string label() override { return machine.label(); }

    std::string address() override { return machine.config().address(); }

    LocalBackends localBackends() override { return machine.config().localBackends(); }

    std::string sealingKey() override { return machine.sealingKey(); }

    std::string whyUnrunnable(const SiteView& view) override;

    [[nodiscard]] int longestPage() const override { return 1000; }

    Result<LogExcerpt> readExcerpt(const Build& build) override {
        return machine.excerptOf(build, readLog(build, 0));
    }

    Result<LogPiece> readLog(const Build& build, std::int64_t offset) override;

    Result<Import> readProjects(const std::string& backend, const std::string& app) override {
        return machine.readProjects(backend, app);
    }

private:
    struct Reader {
        std::atomic<int> waiting = 0;
        Worker worker;
    };

    History& history_;
    std::mutex mutex_;
    std::string database_;
    Reader quickReader_;
    Reader slowReader_;
};

} // namespace headgate::http
