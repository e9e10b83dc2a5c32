#pragma once

#include "app/cli/client.h"
#include "app/engine/ledger.h"
#include "app/service/installation.h"
#include "app/store/postgres_store.h"
#include "app/store/relay.h"

namespace headgate::cli {

/// Runs operations in this process. It connects when the first one needs the database, and hands commands to
/// the leader if there is one.
class DatabaseClient final : public Client, private ops::Host {
public:
    /// `fingerprint` is the same for two runs with the same arguments.
    DatabaseClient(Home home, std::string fingerprint)
        : home_(std::move(home)), fingerprint_(std::move(fingerprint)) {}

    ops::Reply call(const ops::Operation& operation, const ops::Values& values,
                    const std::string& key) override;
    void wait() override;

    [[nodiscard]] int longestPage() const override { return 10'000; }

    /// Warns if headgate.toml cannot be read, so that a typo there never stands between an operator and a
    /// pause.
    const Installation& installation();
    /// Refuses if the configuration cannot be read.
    const Config& config();
    const Identity& identity();
    History& history();
    Ledger& ledger();

    /// The state as it stands now, with lapsed controls gone even if no scheduler has yet removed them.
    const State& state();
    /// The same with only some of the rows. It lasts until the next excerpt is read.
    const State& state(const Excerpt& excerpt);
    Time now();
    Receipt execute(Command command);

    /// Lets the next calls name a back end that this process is about to add to headgate.toml.
    void expectBackend(ServiceConfig backend) { expected_ = std::move(backend); }

private:
    void execute(Order order) override;
    void inspect(const std::optional<Excerpt>& enough, std::function<void(const State*, Time)> look) override;
    void read(Pace pace, std::function<void(History&)> work) override;
    std::optional<std::string> statusFromLeader() override;
    std::string label() override;

    std::string address() override { return config().address(); }

    LocalBackends localBackends() override;
    std::string sealingKey() override;
    std::string whyUnrunnable(const SiteView& view) override;
    Result<LogExcerpt> readExcerpt(const Build& build) override;
    Result<LogPiece> readLog(const Build& build, std::int64_t offset) override;
    Result<Import> readProjects(const std::string& backend, const std::string& app) override;

    Actor actor();
    PostgresStore& store();
    Relay& relay();
    Receipt relayed(const Command& command, Relay::Mode mode);
    Receipt preview(const Command& command);

    Home home_;
    std::string fingerprint_;
    std::optional<ServiceConfig> expected_;
    bool waited_ =
        false; ///< A verb that waits follows the journal, which costs less than reading an excerpt each time.

    std::optional<Installation> installation_;
    std::unique_ptr<PostgresStore> store_;
    std::optional<Relay> relay_;
    std::unique_ptr<History> history_;
    std::optional<Identity> identity_;
    std::optional<Ledger> ledger_;
    std::optional<State> lapsed_;
    std::optional<State> excerpt_;
    std::optional<Excerpt> excerptRead_; ///< The pages of a list all come from one read.
    std::optional<Time> now_;
};

} // namespace headgate::cli
