#include "app/host/service.h"

#include "app/backends/backend_host.h"
#include "app/engine/engine.h"
#include "app/files/environment.h"
#include "app/host/demo.h"
#include "app/store/postgres_store.h"
#include "models/qt/zones.h"

#include <QSysInfo>
#include <QUuid>

namespace headgate {

Result<std::unique_ptr<Service>> Service::start(const Installation& installation, Options options) {
    const auto limits = limitsFromEnvironment();
    HEADGATE_TRY(limits);
    const auto node = installation.home.node();
    HEADGATE_TRY(node);

    std::unique_ptr<Service> service(new Service);
    service->self_ = {QUuid::createUuid().toString(QUuid::Id128).toStdString(),
                      QSysInfo::machineHostName().toStdString(), *node, options.rank};
    service->store_ = std::make_unique<PostgresStore>(installation.database);
    service->backends_ = std::make_unique<BackendHost>(
        BackendHost::Setup{installation.home, *node, installation.config, *limits});
    service->engine_ = std::make_unique<Engine>(Engine::Parts{*service->store_, *service->backends_,
                                                              systemZoneOffset, service->self_,
                                                              options.mayLead, std::move(options.observers)});
    service->engine_->start();
    if (installation.home.isDemo) {
        service->demo_ = std::make_unique<Demo>(*service->engine_, service->self_);
    }
    return service;
}

Service::~Service() {
    // The engine calls back into the parts above it, so its thread ends before any of them goes.
    if (engine_) {
        engine_->stop();
    }
}

Operations& Service::operations() const {
    return *engine_;
}

} // namespace headgate
