#include "models/core/insight/figures.h"

#include "models/core/fleet/passes.h"
#include "models/core/fleet/pools.h"
#include "models/core/fleet/redeploy.h"

#include <fmt/format.h>

namespace headgate {

GateFigures figuresOf(const State& state, Gate gate, Time now) {
    const Schedule schedule = scheduleOf(state, passOf(gate));
    const GateUse* use = state.find(GateUse::idOf(gate));
    GateFigures figures{.gate = gate,
                        .budget = budgetOf(state, gate, now),
                        .drained = gate == Gate::Prewarm
                                       ? state.load(gate).inProgress - budgetOf(state, gate, now).used
                                   : use ? use->drained.used(now, gateWindow)
                                         : 0,
                        .load = state.load(gate),
                        .due = gate == Gate::Redeploy ? countDue(state, now) : 0,
                        .paused = isPaused(state, Scope::gate(gate)) || isPaused(state, Scope::all()),
                        .nextPassAt = schedule.nextRunAt,
                        .nextRefreshAt = gate == Gate::Prewarm ? nextRefreshAt(state, now) : std::nullopt};
    if (const Control* drain = backlogDrainOf(state, Scope::gate(gate));
        drain && gate != Gate::Prewarm && !figures.paused) {
        figures.clearsIn =
            gateWindow * figures.backlog() / (figures.budget.limit + drain->get<effect::Backlog>().perHour);
    } else if (gate != Gate::Prewarm && !figures.paused && figures.budget.limit > 0 &&
               figures.backlog() > figures.budget.left()) {
        // Redeploys come a run at a time, so a pass that is slower than the gate sets the pace.
        const Duration round =
            gate == Gate::Redeploy
                ? std::max<Duration>(gateWindow, std::chrono::minutes(schedule.cadence.everyMinutes))
                : gateWindow;
        figures.clearsIn = round * ((figures.backlog() - figures.budget.left() + figures.budget.limit - 1) /
                                    figures.budget.limit);
    }
    return figures;
}

std::string_view titleOf(Gate gate) {
    return spelled("Scheduled redeploys", "Pre-warm", "Nightly").at(static_cast<std::size_t>(gate));
}

std::string describe(const GateFigures& figures, Time now) {
    std::vector parts{fmt::format("{} of {} {}", figures.budget.used, figures.budget.limit,
                                  figures.gate == Gate::Prewarm ? "at once" : "this hour")};
    if (figures.drained > 0) {
        parts.front() = fmt::format("{} {}: {} of {}, and {} drained", figures.budget.used + figures.drained,
                                    figures.gate == Gate::Prewarm ? "at once" : "this hour",
                                    figures.budget.used, figures.budget.limit, figures.drained);
    }
    if (figures.load.waiting() > 0) {
        parts.push_back(fmt::format("{} waiting", figures.load.waiting()));
    }
    if (figures.due > 0) {
        parts.push_back(fmt::format("{} due", figures.due));
    }
    if (figures.clearsIn) {
        parts.push_back("clears in " + describe(*figures.clearsIn));
    } else if (figures.nextRefreshAt) {
        parts.push_back("next refresh in " + describe(*figures.nextRefreshAt - now));
    } else if (figures.nextPassAt > now) {
        parts.push_back("next pass in " + describe(*figures.nextPassAt - now));
    }
    return fmt::format("{}", fmt::join(parts, " · "));
}

std::string describeLeader(const State& state, Time now) {
    const Candidate& leader = state.lease.holder;
    return state.lease.alive(now) ? fmt::format("{} ({})", leader.host, nameOf(leader.rank)) : "none";
}

bool usesGates(const State& state) {
    return !state.all<App>().empty() || !state.all<GateUse>().empty() ||
           std::ranges::any_of(meteredGates, [&](Gate gate) {
               return state.load(gate) != Load{} || !state.controlsOn(Scope::gate(gate)).empty();
           });
}

} // namespace headgate
