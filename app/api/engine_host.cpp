#include "app/api/engine_host.h"

#include "app/operations/refusal.h"
#include "models/core/fleet/imports.h"

namespace headgate::http {

void EngineHost::setDatabase(const std::string& database) {
    const std::scoped_lock lock(mutex_);
    database_ = database;
}

void EngineHost::stop() {
    quickReader_.worker.stop();
    slowReader_.worker.stop();
}

void EngineHost::execute(Order order) {
    if (needsSlices(order.command)) {
        order.done(machine.importInSlices(order.command, order.actor, order.dryRun));
    } else {
        engine->execute(std::move(order));
    }
}

void EngineHost::inspect(const std::optional<Excerpt>& /*enough*/,
                         std::function<void(const State*, Time)> look) {
    engine->inspect(std::move(look));
}

void EngineHost::read(Pace pace, std::function<void(History&)> work) {
    constexpr int mostWaiting = 200;
    Reader& reader = pace == Pace::Quick ? quickReader_ : slowReader_;
    if (reader.waiting >= mostWaiting) {
        throw ops::Refusal{{Fault::Unavailable, "Too many reads are waiting. Try again shortly."}};
    }
    ++reader.waiting;
    reader.worker.post([this, &reader, work = std::move(work)] {
        work(history_);
        --reader.waiting;
    });
}

std::string EngineHost::whyUnrunnable(const SiteView& view) {
    return view.backendConfigured
               ? ""
               : fmt::format("its builds will wait until the scheduler's headgate.toml has [backends.{}].",
                             view.site.backend);
}

Result<LogPiece> EngineHost::readLog(const Build& build, std::int64_t offset) {
    std::unique_lock lock(mutex_);
    const std::string database = database_;
    lock.unlock();
    return machine.readLog(database, build, offset);
}

} // namespace headgate::http
