#include "app/service/service.h"

#include "app/api/api.h"
#include "app/backends/command/log_files.h"
#include "app/backends/explanations.h"
#include "app/engine/engine.h"
#include "app/formats/status.h"
#include "app/net/server/server.h"
#include "app/os/environment.h"
#include "app/service/alert_poster.h"
#include "app/service/backend_host.h"
#include "app/service/check_host.h"
#include "app/service/connection_tests.h"
#include "app/service/demo.h"
#include "app/service/event_host.h"
#include "app/service/forge_host.h"
#include "app/service/large_imports.h"
#include "app/service/log_keeper.h"
#include "app/service/retry_driver.h"
#include "app/store/postgres_history.h"
#include "app/store/postgres_store.h"
#include "models/support/zones.h"

#include <QSysInfo>
#include <QUuid>

#include <spdlog/spdlog.h>

namespace headgate {

struct Service::Parts {
    Parts(const Installation& installation, Options given, const std::string& node,
          const std::map<LimitKey, int>& limits)
        : options(std::move(given)),
          self{QUuid::createUuid().toString(QUuid::Id128).toStdString(),
               QSysInfo::machineHostName().toStdString(), node, options.rank},
          store(installation.database),
          history(installation.database),
          logs(installation.database, history, installation.home, self),
          api(history, {installation.home.configFolder, options.keychain}, machineOf(installation)),
          alerts(
              {installation.home.configFolder, options.keychain}, [this] { return currentConfig(); },
              options.timings.outage),
          forges({installation.home.configFolder, options.keychain}, self,
                 [this] { return currentConfig(); }),
          checks({installation.home.configFolder, options.keychain}, self,
                 [this] { return currentConfig(); }),
          events({installation.home.configFolder, options.keychain}, self, history,
                 [this] { return currentConfig(); }),
          backends({installation.home, node, logs, installation.config, limits, options.keychain,
                    options.timings,
                    [this](Config read, bool leading) { return adapt(std::move(read), leading); },
                    installation.database.isEmbedded()}),
          engine({store, backends, systemZoneOffset, self, options.mayLead, observers(), describeStatus}) {
        api.attach(engine);
        alerts.attach(engine);
        retries.attach(engine);
        forges.start(engine);
        checks.start(engine);
        events.start(engine);
        logs.start(engine);
    }

    http::Machine machineOf(const Installation& installation) {
        const Home& home = installation.home;
        return {.config = [this] { return currentConfig(); },
                .label =
                    [this, installation] {
                        Installation current = installation;
                        current.config = currentConfig();
                        return current.label();
                    },
                .readLog =
                    [this, home](const std::string& database, const Build& build, std::int64_t offset) {
                        return readLog(history, home, database, build, offset, 8 << 20);
                    },
                .logs = &logs,
                .readProjects =
                    [this, home](const std::string& backend, const std::string& app) {
                        return readProjects(home, currentConfig(), {home.configFolder, options.keychain},
                                            backend, app);
                    },
                .importInSlices =
                    [this, database = installation.database](const Command& import, const Actor& actor,
                                                             bool dryRun) {
                        return dryRun ? checkImport(database, import, actor)
                                      : importInSlices(database, import, actor, [this] {
                                            const std::scoped_lock lock(serverMutex);
                                            if (stopping) {
                                                throw StoreError("Headgate is shutting down.");
                                            }
                                        });
                    },
                .sealingKey = [this] { return backends.sealingKey(); },
                .secretsOf = [this](const State& state,
                                    const Build& build) { return backends.secretsOf(state, build); },
                .excerptOf = [this](const Build& build,
                                    const Result<LogPiece>& log) { return excerptOf(history, build, log); }};
    }

    std::vector<Observer*> observers() {
        std::vector<Observer*> all = options.observers;
        all.insert(all.end(), {&api, &alerts, &forges, &checks, &events, &logs, &retries});
        return all;
    }

    Config currentConfig() {
        const std::scoped_lock lock(configMutex);
        return config;
    }

    Config adapt(Config read, bool leading) {
        read.listen = options.listen.empty() ? read.listen : options.listen;
        const std::scoped_lock lock(serverMutex);
        listenOn(!stopping && (leading || options.rank == Rank::Serve) ? read.listen : "");
        read.listen = server ? server->endpoint().text() : read.listen;
        const std::scoped_lock inner(configMutex);
        return config = std::move(read);
    }

    void listenOn(const std::string& address) {
        if (std::exchange(wanted, address) != address) {
            server.reset();
            fault.clear();
        }
        if (server || address.empty()) {
            return;
        }
        auto started = http::Server::listen(Endpoint::parse(address).value(), api, {});
        if (started) {
            server = std::move(*started);
            spdlog::info("Listening on http://{}", server->endpoint().text());
        } else if (std::exchange(fault, started.error().message).empty()) {
            spdlog::warn("{}", fault);
        }
    }

    Options options;
    Candidate self;
    std::mutex configMutex;
    Config config;
    PostgresStore store;
    PostgresHistory history;
    LogKeeper logs;
    http::Api api;
    AlertPoster alerts;
    ForgeHost forges;
    CheckHost checks;
    EventHost events;
    RetryDriver retries{self};

    std::mutex serverMutex;
    bool stopping = false;
    std::string wanted;
    std::string fault;
    std::unique_ptr<http::Server> server;

    BackendHost backends;
    Engine engine;
    std::optional<Demo> demo;
};

Service::Service(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Result<std::unique_ptr<Service>> Service::start(const Installation& installation, Options options) {
    const auto limits = limitsFromEnvironment();
    HEADGATE_TRY(limits);
    const auto node = installation.home.node();
    HEADGATE_TRY(node);
    if (!options.listen.empty()) {
        HEADGATE_TRY(Endpoint::parse(options.listen));
    }
    auto parts = std::make_unique<Parts>(installation, std::move(options), *node, *limits);
    parts->engine.start();
    if (installation.home.isDemo) {
        parts->demo.emplace(parts->engine, parts->logs, parts->self, installation.home);
    }
    return std::unique_ptr<Service>(new Service(std::move(parts)));
}

Service::~Service() {
    parts_->events.storeProgress();
    // The engine's thread calls into the other parts, and they call the engine, so all threads end before any
    // part goes.
    parts_->engine.stop();
    {
        const std::scoped_lock lock(parts_->serverMutex);
        parts_->stopping = true;
        parts_->server.reset();
    }
    parts_->logs.stop();
    parts_->api.finish();
    parts_->alerts.finish();
    parts_->forges.finish();
    parts_->checks.finish();
    parts_->events.finish();
}

Operations& Service::operations() const {
    return parts_->engine;
}

const Candidate& Service::self() const {
    return parts_->self;
}

Result<std::string> Service::listening() const {
    const std::scoped_lock lock(parts_->serverMutex);
    if (!parts_->server && !parts_->fault.empty()) {
        return fail({Fault::Unavailable, parts_->fault});
    }
    return parts_->server ? parts_->server->endpoint().text() : "";
}

} // namespace headgate
