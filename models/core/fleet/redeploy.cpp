#include "models/core/fleet/redeploy.h"

#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/fleet/passes.h"
#include "models/core/scheduling/instances.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/slots.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

bool isOverdue(const State& state, const Instance& instance, Time now) {
    return instance.deployed() && !instance.trial && redeployDaysOf(state.at(instance.app), instance) &&
           nextRedeployOf(state, instance) <= now;
}

/// Says why an instance's redeploy would only wait, if it would.
std::optional<std::string> obstacleToRedeploy(const State& state, const Instance& instance, Time now) {
    const Site& site = state.at(instance.site());
    if (haltOf(state, site, "", Source::Redeploy)) {
        return "Its app's redeploys have halted";
    }
    if (holdOn(state, site, instance.branch) && liveCommitOf(state, site.id, instance.branch).empty()) {
        return "Held for a rollout, as its live commit is not known";
    }
    return obstacleOn(state, site, now);
}

/// An empty time sorts first, which puts the never redeployed at the head.
bool moreOutdated(const Instance* a, const Instance* b) {
    return std::tie(a->lastDeployedAt, a->nextRedeployAt, a->id) <
           std::tie(b->lastDeployedAt, b->nextRedeployAt, b->id);
}

} // namespace

int countInLine(Draft& draft) {
    settleSites(draft);
    int count = 0;
    for (const auto& [group, offers] : draft.readyIndex().groups()) {
        if (group.gate == Gate::Redeploy && !obstacleOn(draft.state(), group.backend, draft.now())) {
            offers.ready.forEach([&](const Contender&) { return ++count > 0; });
        }
    }
    return count;
}

bool isDue(const State& state, const Instance& instance, Time now) {
    return isOverdue(state, instance, now) && state.queue(instance.site()).empty();
}

int countDue(const State& state, Time now) {
    return static_cast<int>(std::ranges::count_if(
        state.all<Instance>(), [&](const auto& entry) { return isDue(state, entry.second, now); }));
}

std::string runRedeployPass(const Context& context, PassLog& log) {
    const State& state = context.state();
    const Time now = context.now();
    const Control* drain = backlogDrainOf(state, Scope::gate(Gate::Redeploy));
    const int rate = limitOf(state, LimitKey::gateRate(Gate::Redeploy)).value +
                     (drain ? drain->get<effect::Backlog>().perHour : 0);
    const int inLine = countInLine(context.draft);

    std::vector<const Instance*> due;
    for (const auto& [id, instance] : state.all<Instance>()) {
        if (!isOverdue(state, instance, now)) {
            continue;
        }
        const Site& site = state.at(instance.site());
        if (!state.queue(site.id).empty()) {
            log.leave("A build is waiting or in progress", site.name);
        } else if (const auto obstacle = obstacleToRedeploy(state, instance, now)) {
            log.leave(*obstacle, site.name);
        } else {
            due.push_back(&instance);
        }
    }

    std::ranges::sort(due, moreOutdated);
    const std::string overBudget =
        fmt::format("Over the {} that one pass may take{}", rate,
                    inLine > 0 ? fmt::format(", less {} still waiting", inLine) : "");
    for (const Instance* instance : due) {
        const std::string& name = state.at(instance->site()).name;
        if (std::ssize(log.builds()) >= rate - inLine) {
            log.leave(overBudget, name);
        } else if (const auto build = intake(
                       context,
                       {.site = instance->site(), .branch = instance->branch, .source = Source::Redeploy})) {
            const auto last = instance->lastDeployedAt;
            log.choose(*build, fmt::format("Redeploy {} ({})", name,
                                           last ? "last deployed " + formatTime(*last).substr(0, 10)
                                                : "never redeployed"));
        }
    }
    return fmt::format("Recorded {} of {} due", counted(log.builds().size(), "redeploy"), due.size());
}

} // namespace headgate
