#include "app/service/backend_host.h"

#include "app/backends/command/log_files.h"
#include "app/backends/command/places.h"
#include "app/backends/kinds.h"
#include "app/config/config_file.h"
#include "app/forges/kinds.h"
#include "app/secrets/masking/masker.h"
#include "models/core/base/variable_rules.h"
#include "models/core/environments/inputs.h"

#include <QTimer>

#include <spdlog/spdlog.h>

namespace headgate {

BackendHost::BackendHost(Setup setup) : setup_(std::move(setup)) {
    thread_.setObjectName("back ends");
    anchor_.moveToThread(&thread_);
    thread_.start();
    post(
        [this] {
            inEffect_ = setup_.adapt(setup_.config, false);
            configure();
            publishOffer();
            const auto every = [this](Duration period, auto work) {
                auto* timer = new QTimer(&anchor_);
                timer->callOnTimeout(work);
                timer->start(period);
            };
            every(500ms, [this] { reload(); });
            every(1min, [this] { pruneLogs(setup_.home); });
            every(1h, [this] { pruneCheckouts(setup_.home); });
        },
        Qt::BlockingQueuedConnection);
}

BackendHost::~BackendHost() {
    post(
        [this] {
            qDeleteAll(anchor_.findChildren<QTimer*>(Qt::FindDirectChildrenOnly));
            drivers_.clear();
        },
        Qt::BlockingQueuedConnection);
    thread_.quit();
    thread_.wait();
}

void BackendHost::reportTo(Sink sink) {
    const std::scoped_lock lock(mutex_);
    sink_ = std::move(sink);
}

void BackendHost::report(Command command) {
    const std::scoped_lock lock(mutex_);
    // A platform's refusal may repeat what it was sent.
    if (auto* news = std::get_if<Report>(static_cast<CommandKinds*>(&command));
        news && secretsOfBuilds_.contains(news->build)) {
        news->message = withoutSecrets(news->message, secretsOfBuilds_.at(news->build));
        news->url = withoutSecrets(news->url, secretsOfBuilds_.at(news->build));
    }
    if (sink_) {
        sink_(std::move(command));
    }
}

std::shared_ptr<const Announce> BackendHost::offer() const {
    const std::scoped_lock lock(mutex_);
    return offer_;
}

void BackendHost::lead(bool leading, const std::string& database) {
    post([this, leading, database] {
        leadingIn_ = leading ? std::optional(database) : std::nullopt;
        configure();
    });
}

void BackendHost::allowSending(std::chrono::steady_clock::time_point readAt, Duration left) {
    post([this, until = readAt + left] {
        const bool wasValid = permit_.valid();
        permit_.renew(until);
        for (const auto& [key, driver] : drivers_) {
            if (!wasValid) {
                driver->proceed();
            }
        }
    });
}

void BackendHost::follow(const Job& job) {
    post([this, job = job]() mutable {
        try {
            if (job.repositoryUrl.empty()) {
                job.repositoryUrl = cloneAddressOf(inEffect_, job.forge, job.repository);
            }
            const auto opened = openVariables(job);
            if (!opened && job.fresh) {
                report(reportOn(job, Report::Kind::Postponed, opened.error().message));
                return;
            }
            job.paused = job.paused || !opened; // It may be running, so it is still followed.
            Driver*& route = routes_[job.build.id];
            if (!route) {
                route = &driverFor({job.build.backend, job.build.backendKind});
            }
            route->follow(job);
        } catch (const std::exception& error) {
            report(SetAside{job.build.id, error.what()});
        }
    });
}

void BackendHost::drop(BuildId build) {
    post([this, build] {
        if (const auto route = routes_.extract(build); route && route.mapped()) {
            route.mapped()->drop(build);
        }
        const std::scoped_lock lock(mutex_);
        secretsOfBuilds_.erase(build);
    });
}

std::string BackendHost::sealingKey() const {
    const std::scoped_lock lock(mutex_);
    return key_ ? key_->publicKey() : "";
}

Result<std::string> BackendHost::valueOf(const Variable& variable) const {
    const std::scoped_lock lock(mutex_);
    return !variable.secret() ? Result<std::string>(variable.value)
           : key_ ? key_->open(variable)
                  : fail(Fault::NotFound, "The scheduler has no key for the secret {}.", variable.name);
}

std::vector<std::string> BackendHost::secretsOf(const State& state, const Build& build) const {
    std::vector<std::string> values;
    for (const Variable* variable : variablesFor(state, state.at(build.site), build.branch)) {
        if (variable->secret()) {
            values.push_back(valueOf(*variable).value_or(""));
        }
    }
    return values;
}

Result<> BackendHost::openVariables(Job& job) {
    const ServiceConfig* backend = job.stored.empty() ? nullptr : inEffect_.backend(job.build.backend);
    for (const Variable& variable : job.stored) {
        // Only the local file says what a back end takes, whatever the database says.
        if (!backend || !allowsVariable(backend->words("site_variables"), variable.name)) {
            continue;
        }
        if (const auto value = valueOf(variable)) {
            job.variables.push_back({variable.name, *value, variable.secret()});
        } else if (!job.build.republishes()) { // A way back must not wait for a key.
            job.variables.clear();
            return fail(value.error());
        }
    }
    if (auto secrets = job.secrets(); !secrets.empty()) {
        const std::scoped_lock lock(mutex_);
        secretsOfBuilds_.try_emplace(job.build.id, std::move(secrets));
    }
    return {};
}

void BackendHost::readKey() {
    if (!readKeyAt_.hasExpired()) {
        return;
    }
    const auto key =
        KeyPair::read(setup_.home, inEffect_, {setup_.home.configFolder, setup_.keychain}, setup_.makesKey);
    // A command blocks this thread, so it is run again only if it failed, or the file has changed.
    readKeyAt_ = inEffect_.secretsKey.command.empty() ? QDeadlineTimer()
                 : key                                ? QDeadlineTimer(QDeadlineTimer::Forever)
                                                      : QDeadlineTimer(1min);
    const std::string fault = key || key.error().fault == Fault::NotFound ? "" : key.error().message;
    if (std::exchange(keyFault_, fault) != fault && !fault.empty()) {
        spdlog::warn("{} Builds that need a secret wait.", fault);
    }
    const std::scoped_lock lock(mutex_);
    key_ = key ? std::optional(*key) : std::nullopt;
}

Driver& BackendHost::driverFor(const DriverKey& key) {
    if (const auto found = drivers_.find(key); found != drivers_.end()) {
        return *found->second;
    }
    const BackendKind* kind = backendKindNamed(key.second);
    if (!kind) {
        throw std::runtime_error(
            fmt::format("This version has no back end of the kind {}.", quote(key.second)));
    }
    auto driver = kind->makeDriver({setup_.home,
                                    setup_.node,
                                    {setup_.home.configFolder, setup_.keychain},
                                    setup_.timings,
                                    permit_,
                                    secretVariables_,
                                    setup_.logs,
                                    [this](Command command) { report(std::move(command)); }});
    return *drivers_.emplace(key, std::move(driver)).first->second;
}

void BackendHost::reload() {
    const auto config = readConfig(setup_.home.configFile());
    const std::string fault = config ? "" : config.error().message;
    if (std::exchange(configFault_, fault) != fault && !config) {
        spdlog::error("{} The last good configuration stays in use.", fault);
    }
    if (config && *config != setup_.config) {
        spdlog::info("Reloaded {}", setup_.home.configFile().string());
        setup_.config = *config;
    }
    if (Config adapted = setup_.adapt(setup_.config, leadingIn_.has_value()); adapted != inEffect_) {
        inEffect_ = std::move(adapted);
        readKeyAt_ = {};
        configure();
    }
    publishOffer();
}

void BackendHost::configure() {
    for (const ServiceConfig& backend : inEffect_.backends) {
        driverFor({backend.name, backend.kind});
    }
    for (const SecretSource& source : inEffect_.secrets()) {
        secretVariables_.insert(source.variable);
        // A file is read now, so that its secret is known, and hidden in the log of a build that prints it.
        if (!source.file.empty()) {
            (void)SecretReader{setup_.home.configFolder}.read(source, {});
        }
    }
    // A driver outlives its entry in the file, so that its builds in progress are still seen through.
    for (const auto& [key, driver] : drivers_) {
        const ServiceConfig* backend = inEffect_.backend(key.first);
        driver->configure(backend && backend->kind == key.second ? backend : nullptr, inEffect_);
        driver->lead(leadingIn_);
    }
}

void BackendHost::publishOffer() {
    readKey();
    Announce announce{.limits = setup_.limits, .sealingKey = sealingKey(), .address = inEffect_.address()};
    for (const ServiceConfig& backend : setup_.config.backends) {
        announce.backends.push_back(
            {backend.name, backend.kind, driverFor({backend.name, backend.kind}).fault(),
             backend.flag("watch_only"), backend.flag("retry_lost"), backend.publishes(),
             backend.name == setup_.config.defaultBackend, backend.flag("checkout"), backend.keeps(),
             backend.words("site_variables")});
        if (const auto cap = backend.number("cap")) {
            announce.limits[LimitKey::backendCap(backend.name)] = *cap;
        }
    }
    {
        const std::scoped_lock lock(mutex_);
        if (offer_ && *offer_ == announce) {
            return;
        }
        for (const Announce::Offered& backend : announce.backends) {
            if (!backend.fault.empty() && backend.fault != startingUp &&
                (!offer_ || std::ranges::count(offer_->backends, backend) == 0)) {
                spdlog::warn("Back end {} cannot run, so its builds wait: {}.", backend.name, backend.fault);
            }
        }
        offer_ = std::make_shared<const Announce>(std::move(announce));
    }
    report(Together{}); // An empty command, which wakes the engine.
}

} // namespace headgate
