#include "models/core/scheduling/instances.h"

#include "models/core/base/text.h"
#include "models/core/environments/assessments.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

void markFresh(const Draft& draft, Instance& instance) {
    const State& state = draft.state();
    if (const auto days = redeployDaysOf(state.at(instance.app), instance)) {
        instance.nextRedeployAt =
            draft.now() + std::chrono::days(*days) + jitterOf(state.at(instance.site()).name);
        instance.scheduledDays = days;
    }
}

void markDeployed(const Draft& draft, Instance& instance) {
    instance.lastDeployedAt = draft.now();
    instance.failures = 0;
    instance.lastDeployFailed = false;
    instance.nextRedeployAt.reset();
    markFresh(draft, instance);
}

InstanceStatus restingStatus(const Instance& instance) {
    return instance.claimedAt ? InstanceStatus::Claimed : InstanceStatus::Unclaimed;
}

void endCreation(Draft& draft, const Build& build, Instance& instance, bool ran) {
    App app = draft.state().at(instance.app);
    if (build.state == BuildState::Success) {
        instance.status = restingStatus(instance);
        markDeployed(draft, instance);
        instance.foreign = false;
        // A creation that is to be checked has not succeeded yet.
        if (checksOf(draft.state(), build.site, build.branch, !build.url.empty()).empty()) {
            app.failures = 0;
            app.retryAt.reset();
        }
    } else {
        instance.status = InstanceStatus::Failed;
        // A platform may end what it cannot build as cancelled. Only our own cancellation is no failure.
        const bool failed = build.state == BuildState::Error || (ran && build.stop != Stop::Cancel);
        if (failed) {
            app.noteFailedCreation(draft.now());
        }
    }
    draft.update(std::move(app));
}

void endRemoval(Draft& draft, const Build& build, Instance& instance, bool ran) {
    if (build.state == BuildState::Success) {
        instance.status = InstanceStatus::Removed;
        draft.edit(build.site, [](Site& site) { site.removed = true; });
    } else if (instance.status == InstanceStatus::Removing) {
        // A removal that ran may have left half a site, which must not be handed to anyone.
        instance.status = ran ? InstanceStatus::Failed : restingStatus(instance);
    }
}

void endDeploy(const Draft& draft, const Build& build, Instance& instance, bool ran) {
    instance.lastDeployFailed =
        instance.lastDeployFailed || (ran && !build.gaveWay() && build.branch == instance.branch);
    if (build.state == BuildState::Success && build.branch == instance.branch) {
        markDeployed(draft, instance);
    } else if (build.source == Source::Redeploy && build.attempt > 0 && !build.gaveWay()) {
        instance.nextRedeployAt = draft.now() + backOff(++instance.failures, 2h, std::chrono::days(7));
    }
}

} // namespace

std::optional<int> redeployDaysOf(const App& app, const Instance& instance) {
    const AppPolicy& policy = app.policy;
    return policy.redeployDays && instance.beta && policy.betaDays ? policy.betaDays : policy.redeployDays;
}

std::optional<Time> nextRedeployOf(const State& state, const Instance& instance) {
    const auto days = redeployDaysOf(state.at(instance.app), instance);
    const bool intervalChanged = instance.scheduledDays && instance.scheduledDays != days;
    // An instance that is backing off after failures keeps its retry time, even if the interval changes.
    if (!instance.lastDeployedAt || instance.failures > 0 || (instance.nextRedeployAt && !intervalChanged)) {
        return instance.nextRedeployAt;
    }
    return days ? std::optional(*instance.lastDeployedAt + std::chrono::days(*days) +
                                jitterOf(state.at(instance.site()).name))
                : std::nullopt;
}

Duration jitterOf(std::string_view name) {
    return Duration(stableHashOf(name)) % 180min;
}

void noteRecorded(Draft& draft, const Build& build) {
    const Instance* found = draft.state().find(Instance::idOf(build.site));
    if (!found || traitsOf(build.action).ofOneBranch) {
        return;
    }
    Instance instance = *found;
    if (build.action == Action::Create) {
        instance.status = InstanceStatus::Creating;
        instance.creation = build.id;
    } else if (instance.status != InstanceStatus::Failed) {
        // A failed instance stays failed, so that cancelling its removal cannot put it in the pool.
        instance.status = InstanceStatus::Removing;
    }
    draft.update(std::move(instance));
}

void noteStarted(Draft& draft, const Build& build) {
    if (build.source == Source::Redeploy && draft.state().find(Instance::idOf(build.site))) {
        draft.edit(Instance::idOf(build.site), [&](Instance& instance) { markFresh(draft, instance); });
    }
}

void noteFinished(Draft& draft, const Build& build, bool ran) {
    const Instance* found = draft.state().find(Instance::idOf(build.site));
    if (!found) {
        return;
    }
    Instance instance = *found;
    switch (build.action) {
    case Action::Create:
        endCreation(draft, build, instance, ran);
        if (draft.state().queue(build.site).exclusive(Action::Remove)) {
            instance.status =
                InstanceStatus::Failed == instance.status ? instance.status : InstanceStatus::Removing;
        }
        break;
    case Action::Remove:
        endRemoval(draft, build, instance, ran);
        if (instance.deployed() && draft.state().queue(build.site).exclusive(Action::Create)) {
            instance.status = InstanceStatus::Creating;
        }
        break;
    case Action::Deploy:
        endDeploy(draft, build, instance, ran);
        break;
    case Action::Teardown:
        break;
    }
    draft.update(std::move(instance));
}

} // namespace headgate
