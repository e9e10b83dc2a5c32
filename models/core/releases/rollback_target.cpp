#include "models/core/releases/rollback_target.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/environments/pins.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/results.h"
#include "models/core/scheduling/sweeps.h"

namespace headgate {

namespace {

/// A deploy of a third commit that has begun since the live one went live.
struct Disturbance {
    BuildId build;
    std::string commit;
    bool underWay = false;
};

std::optional<Disturbance> disturbanceOf(const State& state, const Environment& environment,
                                         const Deployment& live, const Deployment* earlier) {
    const auto isThird = [&](const std::string& commit) {
        return !isSameCommit(commit, live.commit) && !(earlier && isSameCommit(commit, earlier->commit));
    };
    if (live.commit.empty() || isRejected(environment, live.commit)) {
        return std::nullopt; // There is no keeping the live commit, so the rollback can mean only one thing.
    }
    if (environment.halfDeployed != BuildId{} && isThird(environment.halfDeployedCommit)) {
        return Disturbance{environment.halfDeployed, environment.halfDeployedCommit};
    }
    for (const BuildId id : state.queue(environment.site).deployingOn(environment.name)) {
        const Build& build = state.at(id);
        const std::string& commit = build.commit.empty() ? build.headAtStart.str() : build.commit;
        if (traitsOf(build.action).deploys && mayHaveChangedTheSite(build) &&
            !(commit.empty() && build.rebuilds()) && isThird(commit)) {
            return Disturbance{id, commit, true};
        }
    }
    return std::nullopt;
}

std::string commandFor(const Site& site, const std::string& branch, const Deployment& deployment) {
    return deployment.build != BuildId{}
               ? fmt::format("headgate rollback {} {} --to {} --reason R", site.name, branch,
                             deployment.build.value)
               : fmt::format("headgate submit {} {} --commit {}", site.name, branch, deployment.commit);
}

} // namespace

Result<std::string> defaultRollbackTarget(const State& state, const Site& site, const std::string& branch) {
    const Environment* environment = environmentOf(state, site.id, branch);
    const Deployment* live = environment ? presumedLive(*environment) : nullptr;
    if (!live) {
        return fail(Fault::Conflict, "No deploy of {} · {} has succeeded, so there is nothing to go back to.",
                    site.name, plainLine(branch));
    }
    if (const Control* pin = pinOf(state, site, branch)) {
        if (environment->failing()) {
            return fail(Fault::Conflict,
                        "The rollback of {} to {} has failed. Try it again with headgate retry {}, or name "
                        "another build to go back to.",
                        branch, shortCommit(pin->get<effect::Pin>().commit), environment->failedBuild->value);
        }
        return fail(Fault::Conflict,
                    "{} is pinned to {} already. To go further back, name the build to go back to.", branch,
                    shortCommit(pin->get<effect::Pin>().commit));
    }
    const Deployment* earlier = earlierDeployment(*environment);
    const auto third = disturbanceOf(state, *environment, *live, earlier);
    if (third && !earlier) {
        return live->commit.str();
    }
    if (!earlier && std::ranges::any_of(environment->deployments, [&](const Deployment& each) {
            return &each > live && isRejected(*environment, each.commit);
        })) {
        return fail(
            Fault::Conflict,
            "What was live on {} · {} before is rejected. To go back to it all the same, choose its deploy.",
            site.name, branch);
    }
    if (!earlier || earlier->commit.empty()) {
        return fail(
            Fault::Conflict,
            "The commit that was live on {} · {} before is not known. Choose the deploy to go back to.",
            site.name, branch);
    }
    if (third) {
        return fail(
            Fault::Conflict,
            "{} of {} {} since {} went live, so either could be meant. To undo that deploy and keep {}: {}. "
            "To go back to {}: {}.",
            label(third->build), shortCommit(third->commit, "the branch's head"),
            third->underWay ? "has begun" : "has ended half-way", shortCommit(live->commit),
            shortCommit(live->commit), commandFor(site, branch, *live), shortCommit(earlier->commit),
            commandFor(site, branch, *earlier));
    }
    return earlier->commit.str();
}

std::optional<BuildId> makeWayForRollback(Draft& draft, SiteId site, const std::string& branch,
                                          bool wasPinned) {
    const State& state = draft.state();
    sweepAhead(draft, site, branch, Action::Deploy);
    if (const auto waiting = state.queue(site).waitingOn(branch, Action::Deploy);
        waiting && targetOf(state, state.at(*waiting))) {
        withdraw(draft, targetOf(state, state.at(*waiting))->id);
    }
    const auto waiting = state.queue(site).waitingOn(branch, Action::Deploy);
    if (!waiting || wasPinned || state.at(*waiting).rebuilds() || state.queue(site).parkedOn(branch)) {
        return std::nullopt;
    }
    park(draft, *waiting);
    return waiting;
}

} // namespace headgate
