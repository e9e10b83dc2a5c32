#include "app/cli/options.h"
#include "app/cli/verbs.h"
#include "app/service/process_setup.h"
#include "app/service/service.h"
#include "app/store/postgres_store.h"
#include "models/core/base/text.h"
#include "models/core/insight/diagnosis.h"

#include <QCoreApplication>

#include <spdlog/spdlog.h>

#include <thread>

namespace headgate::cli {
namespace {

/// Writes what happens to the log: each build's end, and each audited change.
class Narrator final : public Observer {
public:
    void connected(const Identity& /*identity*/) override {}

    void lost(const std::string& /*why*/) override {}

    void updated(const std::shared_ptr<const Update>& update, const State& state) override {
        for (const AuditEntry& entry : update->changes.of<AuditEntry>()) {
            spdlog::info("{}: {}", entry.actor, entry.summary);
        }
        for (const Build& build : update->changes.of<Build>()) {
            // The demo stores a day of invented builds at once, which are no news.
            if (!build.live() && build.startedAt && update->now - *build.finishedAt < 1min) {
                spdlog::info("{} ({} · {}) ended as {} after {}. {}", label(build.id),
                             state.siteNameOf(build), build.branch, nameOf(build.state),
                             describe(*build.finishedAt - *build.startedAt), build.message);
            }
        }
    }
};

/// A console that was scheduling lets go of the port once this process leads, which takes a moment.
void awaitPort(const Service& service) {
    for (int tries = 0; tries < 30 && !service.listening(); ++tries) {
        std::this_thread::sleep_for(100ms);
    }
    orRefuse(service.listening());
}

void serve(Shell& shell, const std::string& listen) {
    quitOnSignals();
    shell.database().config();
    const Installation& installation = shell.database().installation();
    // A database that is wrong from the start is a mistake to report. One that fails later is waited for.
    orRefuse(PostgresStore(installation.database).identity().mayOperate());

    Narrator narrator;
    const auto service = orRefuse(Service::start(installation, {.observers = {&narrator}, .listen = listen}));
    awaitPort(*service);
    spdlog::info("Serving{} with {}. Ctrl+C stops the scheduler; builds in progress carry on.",
                 installation.home.isDemo ? " the demo" : "", installation.home.configFile().string());
    if (installation.config.backends.empty()) {
        spdlog::warn(
            "No back end is configured, so nothing can start yet. Try: headgate site add NAME --run COMMAND");
    }
    QCoreApplication::exec();
}

} // namespace

void addServeVerb(Shell& shell) {
    auto& listen = shell.make<std::string>();
    shell.verb("serve", "Run the scheduler without a window", [&] { serve(shell, listen); })
        .add_option("--listen", listen, "Take webhooks and API calls here; a port alone is on loopback")
        ->type_name("ADDRESS");
}

} // namespace headgate::cli
