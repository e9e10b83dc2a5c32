#include "app/service/backend_host.h"

#include "app/backends/command/log_files.h"
#include "app/backends/kinds.h"
#include "app/config/config_file.h"
#include "app/forges/kinds.h"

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
    });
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
    Announce announce{.limits = setup_.limits};
    for (const ServiceConfig& backend : setup_.config.backends) {
        announce.backends.push_back({backend.name, backend.kind,
                                     driverFor({backend.name, backend.kind}).fault(),
                                     backend.flag("watch_only"), backend.flag("retry_lost"),
                                     backend.publishes(), backend.name == setup_.config.defaultBackend});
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
