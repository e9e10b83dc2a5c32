#include "models/core/releases/target_builds.h"

#include "models/core/base/commits.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/results.h"
#include "models/core/environments/trials.h"
#include "models/core/environments/wanted.h"
#include "models/core/pushes/ci_results.h"
#include "models/core/releases/held_targets.h"
#include "models/core/releases/target_conditions.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/limits.h"

namespace headgate {

namespace {

void passOver(Draft& draft, TargetId id, const std::string& why) {
    const bool reverting =
        isReverting(draft.state().at(draft.state().at(id).rollout)) && draft.state().at(id).touched;
    draft.edit(id, [&](RolloutTarget& target) {
        target.state = reverting ? TargetState::NotReverted : TargetState::PassedOver;
        target.note = why;
    });
}

/// Whether the build is a revert's that has no hold. A release that meets one goes on after it.
bool onlyGoesBack(const State& state, SiteId site, std::optional<BuildId> build) {
    return build && std::ranges::any_of(targetsOf(state, site), [&](const RolloutTarget* other) {
               return other->build == build && state.at(other->rollout).onlyReverts;
           });
}

/// Whether someone has asked for something else on the branch since the rollout began.
bool hasAnotherCommit(const State& state, const Rollout& rollout, const RolloutTarget& target) {
    const auto isOther = [&](std::optional<BuildId> build, std::int64_t order, const std::string& commit) {
        return order >= rollout.order && !isSameCommit(commit, commitFor(state, target)) &&
               !isSameCommit(commit, target.earlierCommit) &&
               (isReverting(rollout) || !onlyGoesBack(state, target.site, build));
    };
    const Environment* branch = environmentOf(state, target.site, target.branch);
    if (branch && branch->liveBuild() != target.build &&
        isOther(branch->liveBuild(), branch->liveOrder, branch->liveCommit())) {
        return true;
    }
    const SiteQueue& queue = state.queue(target.site);
    std::vector builds(queue.deployingOn(target.branch).begin(), queue.deployingOn(target.branch).end());
    if (const auto waiting = queue.waitingOn(target.branch, Action::Deploy)) {
        builds.push_back(*waiting);
    }
    return std::ranges::any_of(builds, [&](BuildId id) {
        const Build& build = state.at(id);
        const bool rebuilds =
            build.rebuilds() || (branch && isSameCommit(build.commit, branch->liveCommit()));
        const bool yields =
            build.waiting() &&
            ((rollout.onlyReverts && build.source == Source::Rollout) ||
             ((isReverting(rollout) || rollout.onlyRebuilds) && awaitsConditions(state, build)));
        return !rebuilds && !yields && isOther(id, build.order, build.commit);
    });
}

/// Whether a deploy of another commit has succeeded, so that there is nothing left to take back.
bool hasMovedOn(const Environment& environment, const Rollout& rollout, const RolloutTarget& target) {
    const Deployment* live = presumedLive(environment);
    return rollout.onlyReverts && live &&
           !isSameCommit(live->commit, target.commit.empty() ? rollout.commit : target.commit) &&
           !isSameCommit(live->commit, target.earlierCommit);
}

/// A revert passes a paused site over, as its hold stays for that site. A rollback from a commit waits for
/// it.
bool skipsPausedSites(const Rollout& rollout) {
    return isReverting(rollout) && !rollout.onlyReverts;
}

bool recordBuild(const Context& context, const Rollout& rollout, TargetId id) {
    const State& state = context.state();
    const RolloutTarget& target = state.at(id);
    const bool reverting = isReverting(rollout);
    const Id<Environment> environment = keepEnvironment(context.draft, target.site, target.branch).id;
    if (const auto waiting = state.queue(target.site).waitingOn(target.branch, Action::Deploy);
        waiting && !targetOf(state, state.at(*waiting)) && awaitsConditions(state, state.at(*waiting))) {
        finish(context.draft, *waiting, BuildState::Skipped,
               fmt::format("Rollout {} goes first.", rollout.id.value));
    }
    if (reverting) {
        noteGoingBack(context.draft, environment, target.earlierCommit);
        context.draft.edit(environment,
                           [&](Environment& each) { forgetKept(each, target.build.value_or(BuildId{})); });
    } else {
        context.draft.edit(environment,
                           [&](Environment& each) { liftRejection(each, commitFor(state, target)); });
    }
    const auto build = intake(context, {.site = target.site,
                                        .branch = target.branch,
                                        .commit = reverting ? target.earlierCommit : commitFor(state, target),
                                        .source = reverting ? Source::Revert : Source::Rollout,
                                        .pastLimit = true});
    if (!build) {
        passOver(context.draft, id, build.error().message);
        return false;
    }
    context.draft.edit(*build, [&](Build& recorded) { recorded.ownRate = rollout.rate.has_value(); });
    context.draft.edit(id, [&](RolloutTarget& taken) {
        taken.state = reverting ? TargetState::Reverting : TargetState::Building;
        taken.build = *build;
    });
    return true;
}

} // namespace

bool isReverting(const Rollout& rollout) {
    return rollout.state == RolloutState::Reverting;
}

std::string whyPassedOver(const State& state, SiteId site, const std::string& branch, bool reverting) {
    const Site* found = state.find(site);
    const Instance* instance = state.find(Instance::idOf(site));
    if (!found || found->removed || (instance && !instance->deployed())) {
        return "It is not deployed any more.";
    }
    if (pinOf(state, *found, branch)) {
        return "It is pinned.";
    }
    return reverting && isPaused(state, Scope::site(found->name)) ? "It is paused."
           : siteCap(state, *found) == 0                          ? "Its cap is 0."
                                                                  : "";
}

std::string whyNotTakenBy(const State& state, const Rollout& rollout, const RolloutTarget& target) {
    if (std::string why = whyPassedOver(state, target.site, target.branch, skipsPausedSites(rollout));
        !why.empty()) {
        return why;
    }
    if (isReverting(rollout) && target.earlierCommit.empty()) {
        return "Its earlier commit is not known.";
    }
    const Environment* environment = environmentOf(state, target.site, target.branch);
    if (environment && isReverting(rollout) && isRejected(*environment, target.earlierCommit)) {
        return "Its earlier commit is rejected.";
    }
    if (environment && !isReverting(rollout) && target.touched &&
        isRejected(*environment, commitFor(state, target))) {
        return "It was rolled back from this release.";
    }
    if (environment && rollout.onlyRebuilds && !isReverting(rollout) &&
        (!isSameCommit(environment->liveCommit(), target.commit) ||
         isRejected(*environment, target.commit))) {
        return "It was given another commit.";
    }
    return hasAnotherCommit(state, rollout, target) ||
                   (environment && hasMovedOn(*environment, rollout, target))
               ? "It was given another commit."
               : "";
}

int reviewBuilds(Draft& draft, const Rollout& rollout) {
    const State& state = draft.state();
    int waiting = 0;
    for (const TargetState busy : {TargetState::Building, TargetState::Reverting}) {
        for (const TargetId id : targetsIn(state, rollout.id, busy)) {
            const RolloutTarget& target = state.at(id);
            const Build* build = target.build ? state.find(*target.build) : nullptr;
            if (!build || !build->live() || hasLostItsBuild(state, target, *build)) {
                passOver(draft, id, "It was given another commit.");
            } else if (const std::string why =
                           build->waiting()
                               ? whyPassedOver(state, target.site, target.branch,
                                               busy == TargetState::Reverting && !rollout.onlyReverts)
                               : "";
                       !why.empty()) {
                withdraw(draft, id);
                passOver(draft, id, why);
            } else if (build->waiting() && !build->forced && awaitsConditions(state, *build)) {
                const std::string unmet = unmetConditions(state, *build).front().text + '.';
                withdraw(draft, id);
                passOver(draft, id, unmet);
            } else if (const Control* hold =
                           build->waiting() && !build->forced && busy == TargetState::Building
                               ? holdOfTarget(state, target)
                               : nullptr) {
                withdraw(draft, id);
                holdTarget(draft, id, *hold);
            } else {
                waiting += build->waiting() ? 1 : 0;
            }
        }
    }
    return waiting;
}

void takeTargets(const Context& context, const Rollout& rollout, const std::vector<TargetId>& candidates,
                 int room) {
    const State& state = context.state();
    std::vector<TargetId> busy;
    Trials trials(state, rollout);
    std::size_t passedOver = 0;
    for (auto id = candidates.begin(); id != candidates.end() && room > 0; ++id) {
        const RolloutTarget& target = state.at(*id);
        if (!trials.admit(target)) {
            continue;
        }
        const TargetStanding standing = standingWithConditions(state, rollout, target, context.now());
        if (const std::string why = whyNotTakenBy(state, rollout, target);
            !why.empty() || !standing.whyNot.empty()) {
            passOver(context.draft, *id, why.empty() ? standing.whyNot : why);
            ++passedOver;
            continue;
        }
        if (standing.needsALook) {
            askAboutCi(context.draft, state.at(target.site), commitFor(state, target));
            continue;
        }
        // A revert's build is recorded all the same, so that Start now can take it through.
        if (const Control* hold = isReverting(rollout) ? nullptr : holdOfTarget(state, target)) {
            holdTarget(context.draft, *id, *hold);
            ++passedOver;
            continue;
        }
        // A build that waits on conditions may do so for days, so the rollout does not wait for it.
        auto waiting = state.queue(target.site).waitingOn(target.branch, Action::Deploy);
        waiting = waiting && awaitsConditions(state, state.at(*waiting)) ? std::nullopt : waiting;
        if (rollout.onlyRebuilds && !isReverting(rollout) &&
            (waiting || !state.queue(target.site).deployingOn(target.branch).empty())) {
            continue; // That build may change the live commit, and the older one must not follow it.
        }
        const RolloutTarget* rival = waiting ? targetOf(state, state.at(*waiting)) : nullptr;
        if (rival && isReverting(rollout) && rival->state == TargetState::Building) {
            withdraw(context.draft, rival->id); // A way back goes before a release, which follows it.
        } else if (rival || (waiting && !state.at(*waiting).gate())) {
            continue; // So does what a person asked for before the rollout began.
        }
        trials.noteBegun(target);
        if (state.queue(target.site).inProgress().empty()) {
            room -= recordBuild(context, rollout, *id) ? 1 : 0;
        } else {
            busy.push_back(*id);
        }
    }
    for (auto id = busy.begin(); id != busy.end() && room > 0; ++id) {
        room -= recordBuild(context, rollout, *id) ? 1 : 0;
    }
    if (passedOver > 0 && room > 0) {
        context.draft.edit(rollout.id, [&](Rollout& again) { again.nextAt = context.now() + 1ms; });
    }
}

void withdrawWaiting(Draft& draft, RolloutId id) {
    const State& state = draft.state();
    if (reviewBuilds(draft, state.at(id)) == 0) {
        return;
    }
    for (const TargetState busy : {TargetState::Building, TargetState::Reverting}) {
        for (const TargetId target : targetsIn(state, id, busy)) {
            if (state.at(*state.at(target).build).waiting()) {
                withdraw(draft, target);
            }
        }
    }
}

} // namespace headgate
