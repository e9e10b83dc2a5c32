#include "models/core/fleet/nightlies.h"

#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

bool hasOwnTime(const State& state, const Site& site) {
    const Instance* instance = state.find(Instance::idOf(site.id));
    return !site.nightlyAt.empty() || (instance && !state.at(instance->app).policy.nightlyAt.empty());
}

/// A site that has a nightly time and names no branch builds its production.
void recordNightlies(const Context& context, const Site& site, PassLog& log) {
    const State& state = context.state();
    const Instance* instance = state.find(Instance::idOf(site.id));
    const bool implied =
        site.nightly.empty() && hasOwnTime(state, site) && (!instance || instance->deployed());
    for (const std::string& branch : implied ? std::vector{productionBranchOf(state, site)} : site.nightly) {
        const std::string name = fmt::format("{} · {}", site.name, branch);
        if (state.queue(site.id).waitingOn(branch, Action::Deploy)) {
            log.leave("A build is waiting already", name);
        } else if (isDeletedBranch(state, site, branch)) {
            log.leave("Its branch has been deleted", name);
        } else if (const Environment* known = environmentOf(state, site.id, branch);
                   known && known->wish == Wish::Gone) {
            log.leave("It has been torn down", name);
        } else if (const auto build =
                       intake(context, {.site = site.id, .branch = branch, .source = Source::Nightly})) {
            log.choose(*build, "Build " + name);
        } else {
            log.leave(build.error().fault == Fault::TooMany ? "At its waiting limit" : "Being removed", name);
        }
    }
}

/// A zone may have left the system's list since it was set. Then the next run is in a day.
Time afterThisNightly(const Context& context, const std::string& at, const std::string& zone) {
    return nextNightly(context, at, zone).value_or(std::nullopt).value_or(context.now() + 24h);
}

} // namespace

Time nextDaily(const Context& context, const Cadence& cadence) {
    const auto offset = [&](Time at) { return context.zoneOffset(cadence.zone, at).value_or(0ms); };
    const Time now = context.now();
    for (Time local = std::chrono::floor<std::chrono::days>(now + offset(now)) +
                      std::chrono::minutes(cadence.minuteOfDay);
         ; local += 24h) {
        if (const Time moment = momentOf(context.zoneOffset, cadence.zone, local); moment > now) {
            return moment;
        }
    }
}

Result<std::optional<Time>> nextNightly(const Context& context, const std::string& at,
                                        const std::string& zone) {
    HEADGATE_TRY(zone.empty() ? Result<>() : checkZone(context, zone));
    if (at.empty()) {
        return std::nullopt;
    }
    const auto minute = parseTimeOfDay(at);
    HEADGATE_TRY(minute);
    return nextDaily(context, {.minuteOfDay = *minute, .zone = zone.empty() ? "UTC" : zone});
}

std::string runNightlyPass(const Context& context, PassLog& log) {
    const bool scheduled = context.actor.via == Channel::Scheduler;
    for (const auto& [id, site] : context.state().all<Site>()) {
        if (!site.removed && !(scheduled && hasOwnTime(context.state(), site))) {
            recordNightlies(context, site, log);
        }
    }
    return "Recorded " + counted(log.builds().size(), "nightly build");
}

void runOwnNightlies(const Context& context) {
    const State& state = context.state();
    PassLog log;
    for (const auto& due = state.releases().siteNightlies;
         !due.empty() && due.begin()->first <= context.now();) {
        const Site& site = context.draft.edit(due.begin()->second, [&](Site& run) {
            run.nextNightlyAt = afterThisNightly(context, run.nightlyAt, run.zone);
        });
        recordNightlies(context, site, log);
    }
    for (const auto& due = state.releases().appNightlies;
         !due.empty() && due.begin()->first <= context.now();) {
        const App& app = context.draft.edit(due.begin()->second, [&](App& run) {
            run.nextNightlyAt = afterThisNightly(context, run.policy.nightlyAt, run.policy.zone);
        });
        for (const auto& [id, instance] : state.all<Instance>()) {
            if (const Site& site = state.at(instance.site());
                instance.app == app.id && site.nightlyAt.empty() && !site.removed) {
                recordNightlies(context, site, log);
            }
        }
    }
    if (!log.chosen().empty() || !log.left().empty()) {
        log.store(
            context, Pass::Nightly,
            fmt::format("Recorded {} at their own time", counted(log.builds().size(), "nightly build")));
    }
}

} // namespace headgate
