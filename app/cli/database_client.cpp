#include "app/cli/database_client.h"

#include "app/backends/command/log_files.h"
#include "app/backends/explanations.h"
#include "app/cli/printing.h"
#include "app/secrets/sealing/key_pair.h"
#include "app/service/backend_setup.h"
#include "app/service/connection_tests.h"
#include "app/service/large_imports.h"
#include "app/store/postgres_history.h"
#include "models/core/fleet/imports.h"
#include "models/support/zones.h"

#include <thread>

#include <unistd.h>

namespace headgate::cli {

namespace {

/// Draws a bar on a terminal, and wipes it at the end.
void showProgress(std::size_t done, std::size_t total) {
    constexpr std::size_t width = 40;
    if (::isatty(STDERR_FILENO) != 1) {
        return;
    }
    if (done >= total) {
        fmt::print(stderr, "\r\x1b[K");
    } else {
        fmt::print(stderr, "\r[{:<{}}] {} %", std::string(done * width / total, '#'), width,
                   100 * done / total);
    }
}

} // namespace

ops::Reply DatabaseClient::call(const ops::Operation& operation, const ops::Values& values,
                                const std::string& key) {
    ops::Asker asker{{.via = Channel::CommandLine},
                     true,
                     key.empty() ? "" : fmt::format("user {} {}", actor().name, key),
                     fingerprint_};
    Result<ops::Reply> reply;
    // This host does each step at once, so the answer is there when run() returns.
    ops::Host& host = *this;
    operation.run(
        values, *std::make_shared<ops::Call>(host, std::move(asker),
                                             [&](Result<ops::Reply> answer) { reply = std::move(answer); }));
    return orRefuse(std::move(reply));
}

void DatabaseClient::wait() {
    waited_ = true;
    std::this_thread::sleep_for(200ms);
}

const Installation& DatabaseClient::installation() {
    if (!installation_) {
        installation_ = orRefuse(Installation::open(home_));
        if (installation_->configFault) {
            say(fmt::format("headgate: warning: {} Going on without that file.",
                            installation_->configFault->message),
                stderr);
        }
    }
    return *installation_;
}

const Config& DatabaseClient::config() {
    if (!installation_) {
        installation_ = orRefuse(Installation::open(home_));
    }
    if (installation_->configFault) {
        throw Refusal{*installation_->configFault};
    }
    return installation_->config;
}

PostgresStore& DatabaseClient::store() {
    if (!store_) {
        store_ = std::make_unique<PostgresStore>(installation().database);
    }
    return *store_;
}

Relay& DatabaseClient::relay() {
    return relay_ ? *relay_ : relay_.emplace(installation().database);
}

Ledger& DatabaseClient::ledger() {
    return ledger_ ? *ledger_ : ledger_.emplace(store(), systemZoneOffset);
}

const Identity& DatabaseClient::identity() {
    if (!identity_) {
        identity_ = store().identity();
    }
    return *identity_;
}

History& DatabaseClient::history() {
    if (!history_) {
        history_ = std::make_unique<PostgresHistory>(installation().database);
    }
    return *history_;
}

const State& DatabaseClient::state() {
    if (!ledger().loaded() || waited_) {
        ledger().refresh();
        lapsed_.reset();
    }
    if (ledger().inDoubt() && identity().canOperate) {
        ledger().transact({}); // What is shown must have the hold in it.
    }
    const auto lapse = nextDeadline(ledger().state(), ledger().now(), Duties::follower());
    if (!lapse || lapse > ledger().now()) {
        return ledger().state();
    }
    if (!lapsed_) {
        Cycle cycle(lapsed_.emplace(ledger().state()), ledger().now(), systemZoneOffset);
        cycle.settle(Duties::follower());
        cycle.keep();
    }
    return *lapsed_;
}

const State& DatabaseClient::state(const Excerpt& excerpt) {
    if (excerptRead_ == excerpt) {
        return *excerpt_;
    }
    Update read = store().readExcerpt(excerpt);
    if (read.continuity != Continuity::Unbroken && identity().canOperate) {
        ledger().transact({});
        read = store().readExcerpt(excerpt);
    }
    now_ = read.now;
    excerptRead_ = excerpt;
    excerpt_.emplace().apply(read.changes);
    excerpt_->lease = read.lease;
    Cycle(*excerpt_, read.now, systemZoneOffset).keep(); // This lapses what is overdue.
    return *excerpt_;
}

Time DatabaseClient::now() {
    if (ledger().loaded()) {
        return ledger().now();
    }
    if (!now_) {
        relay().hasLeader();
        now_ = relay().now();
    }
    return *now_;
}

Actor DatabaseClient::actor() {
    return {identity().user, Channel::CommandLine};
}

Receipt DatabaseClient::relayed(const Command& command, Relay::Mode mode) {
    return orRefuse(
        relay().await(relay().post({command}, actor(), mode).front(), [this] { ledger().transact({}); }));
}

Receipt DatabaseClient::execute(Command command) {
    excerptRead_.reset();
    orRefuse(identity().mayOperate());
    if (relay().hasLeader()) {
        if (!needsSlices(command)) {
            return relayed(command, Relay::Mode::Apply);
        }
        auto receipt = importInSlices(
            installation().database, command, actor(), [this] { ledger().transact({}); }, showProgress);
        showProgress(1, 1);
        return orRefuse(std::move(receipt));
    }
    Receipt receipt = orRefuse(ledger().execute(std::move(command), actor()));
    while (ledger().hasChores() && !ledger().state().lease.alive(ledger().now())) {
        ledger().transact({});
    }
    if (receipt.sweep && !ledger().state().find(*receipt.sweep)) {
        receipt.sweep.reset();
    }
    return receipt;
}

Receipt DatabaseClient::preview(const Command& command) {
    if (needsSlices(command)) {
        return orRefuse(checkImport(installation().database, command, actor()));
    }
    return identity().canOperate && relay().hasLeader() ? relayed(command, Relay::Mode::DryRun)
                                                        : orRefuse(ledger().preview(command, actor()));
}

void DatabaseClient::execute(Order order) {
    order.done(order.dryRun ? preview(order.command) : execute(std::move(order.command)));
}

void DatabaseClient::inspect(const std::optional<Excerpt>& enough,
                             std::function<void(const State*, Time)> look) {
    const State& seen = enough && !waited_ ? state(*enough) : state();
    look(&seen, now());
}

void DatabaseClient::read(Pace /*pace*/, std::function<void(History&)> work) {
    work(history());
}

std::optional<std::string> DatabaseClient::statusFromLeader() {
    const auto status = relay().status();
    return status && !identity().canReadLogs ? withoutLogLines(*status) : status;
}

std::string DatabaseClient::label() {
    return installation().label();
}

LocalBackends DatabaseClient::localBackends() {
    Config local = config();
    if (expected_ && !local.backend(expected_->name)) {
        local.backends.push_back(*expected_);
    }
    LocalBackends backends = local.localBackends();
    backends.addingNode = expected_ ? orRefuse(home_.node()) : "";
    return backends;
}

std::string DatabaseClient::sealingKey() {
    const auto key =
        KeyPair::read(home_, config(), {home_.configFolder}, installation().database.isEmbedded());
    return key ? key->publicKey() : "";
}

std::string DatabaseClient::whyUnrunnable(const SiteView& view) {
    if (const ServiceConfig* backend = installation().config.backend(view.site.backend);
        backend && !expected_) {
        const auto checked = checkLocally(home_, *backend);
        return checked ? "" : "its builds will wait. " + checked.error().message;
    }
    return view.backendConfigured || expected_
               ? ""
               : fmt::format("its builds will wait until {} has [backends.{}]. Or use --run COMMAND.",
                             home_.configFile().string(), view.site.backend);
}

Result<LogExcerpt> DatabaseClient::readExcerpt(const Build& build) {
    return excerptOf(history(), build, readLog(build, 0));
}

Result<LogPiece> DatabaseClient::readLog(const Build& build, std::int64_t offset) {
    return headgate::readLog(history(), installation().home, identity().database, build, offset, 16 << 20);
}

Result<Import> DatabaseClient::readProjects(const std::string& backend, const std::string& app) {
    return headgate::readProjects(home_, config(), {home_.configFolder}, backend, app);
}

} // namespace headgate::cli
