#include "models/core/releases/rollouts.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/results.h"
#include "models/core/environments/trials.h"
#include "models/core/environments/wanted.h"
#include "models/core/pushes/ci_results.h"
#include "models/core/releases/held_targets.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/target_conditions.h"
#include "models/core/releases/wave_checks.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

#include <ranges>

namespace headgate {

namespace {

/// Bounds the work of one cycle.
constexpr std::size_t mostTargetsACycle = 400;

bool isReverting(const Rollout& rollout) {
    return rollout.state == RolloutState::Reverting;
}

void passOver(Draft& draft, TargetId id, const std::string& why) {
    const bool reverting =
        isReverting(draft.state().at(draft.state().at(id).rollout)) && draft.state().at(id).touched;
    draft.edit(id, [&](RolloutTarget& target) {
        target.state = reverting ? TargetState::NotReverted : TargetState::PassedOver;
        target.note = why;
    });
}

void auditRollout(const Context& context, const Rollout& rollout, const std::string& action,
                  const std::string& what) {
    context.audit({.action = action,
                   .summary = fmt::format("Rollout {} ({}) {}", rollout.id.value, titleOf(rollout), what)});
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

/// Drops the targets whose builds are no longer theirs, and takes back those of sites that are held. Returns
/// how many builds wait.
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

/// Records builds for up to `room` of these targets: first those whose site is idle, so that a busy one holds
/// up no other.
void take(const Context& context, const Rollout& rollout, const std::vector<TargetId>& candidates, int room) {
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

/// Once the forges have answered, every target's commit is fixed.
void resolveHeads(const Context& context, const Rollout& rollout) {
    const State& state = context.state();
    if (std::ranges::any_of(rollout.resolving, [&](Id<Repository> id) { return state.at(id).doubts > 0; })) {
        return;
    }
    const std::set asked(rollout.resolving.begin(), rollout.resolving.end());
    std::map<std::string, std::vector<TargetId>> byHead;
    auto untaken = targetsIn(state, rollout.id, TargetState::Waiting);
    std::ranges::copy(targetsIn(state, rollout.id, TargetState::Held), std::back_inserter(untaken));
    for (const TargetId id : untaken) {
        const RolloutTarget& target = state.at(id);
        const Site* site = state.find(target.site);
        const Repository* repository = site ? knownRepositoryOf(state, *site) : nullptr;
        const BranchHead* head = repository && asked.contains(repository->id)
                                     ? headOf(state, repository->id, target.branch)
                                     : nullptr;
        byHead[head ? head->commit : ""].push_back(id);
    }
    for (const auto& [head, targets] : byHead) {
        for (auto id = targets.begin(); byHead.size() > 1 && id != targets.end(); ++id) {
            context.draft.edit(*id, [&, &commit = head](RolloutTarget& target) { target.commit = commit; });
        }
    }
    context.draft.edit(rollout.id, [&](Rollout& resolved) {
        resolved.resolving.clear();
        resolved.commit = byHead.size() == 1 ? byHead.begin()->first : "";
    });
}

void halt(const Context& context, const Rollout& rollout, const std::string& why) {
    context.draft.edit(rollout.id, [&](Rollout& halted) {
        halted.state = RolloutState::Halted;
        halted.why = why;
    });
    withdrawWaiting(context.draft, rollout.id);
    keepHold(context, rollout.id, why);
    auditRollout(context, rollout, "rollout-halt", "halted: " + describeHalt(context.state(), rollout));
}

/// Says why it is not safe to call a rollout done, which would lift its hold. The text is
/// empty if it is safe.
std::string whyNotDone(const State& state, const Rollout& rollout) {
    const auto pushed =
        std::ranges::count_if(targetsIn(state, rollout.id, TargetState::PassedOver), [&](TargetId id) {
            const auto waiting =
                state.queue(state.at(id).site).waitingOn(state.at(id).branch, Action::Deploy);
            return waiting && state.at(*waiting).source == Source::BulkPush;
        });
    if (pushed > 0) {
        return fmt::format(
            "a push waits for {}, and would go to them without waves. Roll that commit out, or end the hold",
            counted(static_cast<std::size_t>(pushed), "site"));
    }
    return countTargets(state, rollout.id, TargetState::Succeeded) == 0 ? "it has succeeded on no site" : "";
}

/// A release that has reached its sites ends the holds and halts that were waiting for one.
void endEarlierHolds(const Context& context, const Rollout& done) {
    const State& state = context.state();
    for (const RolloutId id : std::set(state.releases().holding)) {
        const auto stillHeld = [&](TargetState each) {
            return std::ranges::any_of(targetsIn(state, id, each), [&](TargetId target) {
                const Site* site = state.find(state.at(target).site);
                return site && holdOn(state, *site, state.at(target).branch) == &state.at(id);
            });
        };
        const Control* hold = holdControlOf(state, id);
        if (id < done.id && hold &&
            ((done.app && state.at(id).app == done.app) ||
             std::ranges::none_of(allOf<TargetState>(), stillHeld))) {
            endControl(context.draft, hold->id);
            context.draft.edit(id, [](Rollout& earlier) { earlier.holding = false; });
        }
    }
    // A rebuild brings no fix, so the halts stay.
    const auto reached = targetsIn(state, done.id, TargetState::Succeeded, done.onlyRebuilds ? 0 : 1);
    const Site* site = reached.empty() ? nullptr : state.find(state.at(reached.front()).site);
    for (const Source source : {Source::Redeploy, Source::BulkPush}) {
        const bool replaced =
            source == Source::Redeploy ? done.app.has_value() : state.load(Gate::Push).waiting() == 0;
        if (const Control* halted =
                site && replaced ? haltOf(state, *site, state.at(reached.front()).branch, source) : nullptr) {
            endControl(context.draft, halted->id);
            context.audit({.action = "lapse",
                           .scope = halted->scope,
                           .summary = fmt::format("Rollout {} ended {}", done.id.value, nounFor(*halted))});
        }
    }
}

/// Ends a rollout's wave once that has no site left to wait for.
void endWave(const Context& context, const Rollout& rollout) {
    const State& state = context.state();
    const auto next = targetsIn(state, rollout.id, TargetState::Waiting, 1);
    if (next.empty() && countTargets(state, rollout.id, TargetState::Succeeded) > 0) {
        passOverEndlessHolds(context.draft, rollout);
    }
    if (next.empty() && countTargets(state, rollout.id, TargetState::Held) > 0) {
        return;
    }
    if (const std::string why = next.empty() ? whyNotDone(state, rollout) : ""; !why.empty()) {
        halt(context, rollout, why);
    } else if (next.empty()) {
        context.draft.edit(rollout.id, [&](Rollout& done) {
            done.state = RolloutState::Done;
            done.holding = false;
            done.endedAt = context.now();
        });
        endEarlierHolds(context, rollout);
        auditRollout(context, rollout, "rollout-done",
                     fmt::format("is done: {} succeeded, {} failed, {} passed over",
                                 countTargets(state, rollout.id, TargetState::Succeeded),
                                 countTargets(state, rollout.id, TargetState::Failed),
                                 countTargets(state, rollout.id, TargetState::PassedOver)));
    } else if (countTargets(state, rollout.id, TargetState::Succeeded, rollout.wave) == 0) {
        // A wave with no success has shown nothing about the release, so it borrows a
        // site from the next wave.
        context.draft.edit(next.front(), [&](RolloutTarget& target) { target.wave = rollout.wave; });
        context.draft.edit(rollout.id, [&](Rollout& again) {
            again.nextAt = std::max(again.nextAt, std::optional(context.now() + 1ms));
        });
    } else {
        context.draft.edit(rollout.id, [&](Rollout& baking) {
            baking.state = RolloutState::Baking;
            baking.checkedAgain = false;
            baking.nextAt =
                std::max(baking.nextAt, std::optional(context.now() + std::max(baking.bake, 1ms)));
        });
    }
}

void advanceRevert(const Context& context, const Rollout& rollout, int waiting) {
    const State& state = context.state();
    // A build of the release that a back end did not take, or lost, waits again.
    for (const TargetId id : targetsIn(state, rollout.id, TargetState::Building)) {
        if (state.at(*state.at(id).build).waiting()) {
            withdraw(context.draft, id);
            context.draft.edit(id, [](RolloutTarget& touched) { touched.state = TargetState::Failed; });
        }
    }
    auto candidates = targetsIn(state, rollout.id, TargetState::Failed, mostTargetsACycle);
    std::ranges::copy(targetsIn(state, rollout.id, TargetState::Succeeded, mostTargetsACycle),
                      std::back_inserter(candidates));
    // Builds that a pause or a window holds must not keep the other sites on the release.
    const auto held =
        std::ranges::count_if(targetsIn(state, rollout.id, TargetState::Reverting), [&](TargetId id) {
            return state.at(*state.at(id).build).waiting() && holdOfTarget(state, state.at(id));
        });
    const bool keeps =
        std::ranges::any_of(state.all<Backend>(), [](const auto& entry) { return entry.second.keeps > 0; });
    const int room = std::max(bulkCap(state), keeps ? mostRepublishedAtOnce : 0);
    take(context, rollout, candidates, room - waiting + static_cast<int>(held));
    const std::array unsettled{TargetState::Building, TargetState::Succeeded, TargetState::Failed,
                               TargetState::Reverting};
    if (std::ranges::all_of(unsettled,
                            [&](TargetState each) { return countTargets(state, rollout.id, each) == 0; })) {
        context.draft.edit(rollout.id, [&](Rollout& reverted) {
            reverted.state = RolloutState::Reverted;
            reverted.endedAt = context.now();
        });
        keepHold(context, rollout.id, "It was reverted");
        auditRollout(context, rollout, "rollout-done",
                     fmt::format("is reverted: {} put back, {} not",
                                 countTargets(state, rollout.id, TargetState::Reverted),
                                 countTargets(state, rollout.id, TargetState::NotReverted)));
    }
}

std::vector<TargetId> withNextUpFirst(const State& state, const Rollout& rollout,
                                      std::vector<TargetId> candidates) {
    for (const TargetId id : rollout.nextUp | std::views::reverse) {
        if (state.at(id).state == TargetState::Waiting && state.at(id).wave <= rollout.wave) {
            std::erase(candidates, id);
            candidates.insert(candidates.begin(), id);
        }
    }
    return candidates;
}

void pauseUnjudged(const Context& context, const Rollout& rollout) {
    context.draft.edit(rollout.id, [](Rollout& paused) {
        paused.state = RolloutState::Paused;
        paused.why = fmt::format(
            "the checks cannot tell whether it works on {} sites, and it is proven on none", paused.unknown);
    });
    withdrawWaiting(context.draft, rollout.id);
    auditRollout(context, rollout, "rollout-pause", "paused itself: " + rollout.why);
}

void endBake(Draft& draft, const Rollout& rollout) {
    const State& state = draft.state();
    if (!rollout.checkedAgain && rollout.bake > 0ms && !state.all<Check>().empty()) {
        checkWaveAgain(draft, rollout);
    }
    if (countTargets(state, rollout.id, TargetState::Checking) == 0) {
        // If the wave has lost its proof, it takes another site.
        const bool proven = countTargets(state, rollout.id, TargetState::Succeeded, rollout.wave) > 0;
        draft.edit(rollout.id, [&](Rollout& baked) {
            baked.state = RolloutState::Running;
            baked.wave += proven ? 1 : 0;
        });
    }
}

void advance(const Context& context, const Rollout& rollout) {
    const State& state = context.state();
    const int waiting = reviewBuilds(context.draft, rollout);
    if (isReverting(rollout)) {
        advanceRevert(context, rollout, waiting);
        return;
    }
    if (const std::string why = whyHalt(state, rollout); !why.empty()) {
        halt(context, rollout, why);
        return;
    }
    if (cannotBeJudged(state, rollout)) {
        pauseUnjudged(context, rollout);
        return;
    }
    releaseTargets(context.draft, rollout);
    if (!rollout.resolving.empty()) {
        resolveHeads(context, rollout);
    }
    if (rollout.state == RolloutState::Baking && rollout.nextAt <= context.now()) {
        endBake(context.draft, rollout);
    }
    if (rollout.state == RolloutState::Baking || !rollout.resolving.empty()) {
        return;
    }
    // Under a pause of all builds, those that wait stay, so that Start now can take them through.
    const Control* hold = holdOfAll(state, rollout);
    const bool paused = (hold && hold->as<effect::Window>()) ||
                        (rollout.rate && isPaused(state, Scope::gate(Gate::Redeploy))) ||
                        awaitsVerdicts(state, rollout);
    const int room =
        paused || rollout.nextAt > context.now() ? 0 : (rollout.rate ? 1 : bulkCap(state)) - waiting;
    const auto inWave = [&](std::size_t most) {
        auto ids = targetsIn(state, rollout.id, TargetState::Waiting, most);
        std::erase_if(ids, [&](TargetId id) { return state.at(id).wave > rollout.wave; });
        return ids;
    };
    if (paused) {
        withdrawWaiting(context.draft, rollout.id);
    } else if (room > 0) {
        take(context, rollout, withNextUpFirst(state, rollout, inWave(mostTargetsACycle)), room);
    }
    if (swapHeldTargets(context.draft, rollout)) {
        context.draft.edit(rollout.id, [&](Rollout& again) {
            again.nextAt = std::max(again.nextAt, std::optional(context.now() + 1ms));
        });
    } else if (countTargets(state, rollout.id, TargetState::Building) +
                       countTargets(state, rollout.id, TargetState::Checking) ==
                   0 &&
               inWave(1).empty()) {
        endWave(context, rollout);
    }
}

/// Drops the rollouts that ended long ago, or beyond the latest few, a slice at a time.
void forgetOldRollouts(Draft& draft) {
    constexpr int mostKept = 20;
    constexpr int mostTargetsKept = 200'000;
    const State& state = draft.state();
    // Rollouts are counted by owner, so that one owner's cannot push out another's.
    std::map<std::string, int> kept;
    int targets = 0;
    for (const auto& [id, rollout] : state.all<Rollout>() | std::views::reverse) {
        if (!rollout.endedAt || rollout.holding || !rollout.live()) {
            continue;
        }
        const bool crowded = ++kept[rollout.owner] > mostKept || targets >= mostTargetsKept;
        targets += countTargets(state, id);
        if (!crowded && draft.now() - *rollout.endedAt < std::chrono::days(30)) {
            continue;
        }
        for (const TargetState each : allOf<TargetState>()) {
            for (const TargetId target : targetsIn(state, id, each, mostTargetsACycle)) {
                draft.edit(target, [&](RolloutTarget& gone) { gone.forgottenAt = draft.now(); });
            }
        }
        draft.edit(id, [&](Rollout& gone) { gone.forgotten = countTargets(state, gone.id) == 0; });
        return;
    }
}

} // namespace

void advanceRollouts(const Context& context) {
    for (const auto& [id, rollout] : context.state().all<Rollout>()) {
        if (rollout.moving() && !context.state().restoreHold()) {
            advance(context, rollout);
        } else if (!rollout.moving()) {
            withdrawWaiting(context.draft, id); // A build that a back end did not take waits again.
        }
    }
    forgetOldRollouts(context.draft);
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

std::vector<std::string> outlookOfRevert(const Context& context, const Rollout& rollout) {
    const State& state = context.state();
    std::map<std::string, std::vector<std::string>> passedOver;
    std::map<ControlId, std::size_t> held;
    for (const TargetState each : {TargetState::Building, TargetState::Succeeded, TargetState::Failed}) {
        for (const TargetId id : targetsIn(state, rollout.id, each)) {
            const RolloutTarget& target = state.at(id);
            if (const std::string why = whyNotTakenBy(state, rollout, target); !why.empty()) {
                const Site* site = state.find(target.site);
                passedOver[why].push_back(!site ? "a removed site"
                                          : target.branch == productionBranchOf(state, *site)
                                              ? site->name
                                              : site->name + " · " + target.branch);
                continue;
            }
            const Build wouldBe{.site = target.site, .branch = target.branch, .source = Source::Revert};
            const Subject subject = Subject::of(state, wouldBe, context.now());
            if (const Constraint* hold =
                    firstBlocking(subject, [](const Constraint& c) { return traitsOf(c.code).pause; })) {
                ++held[*hold->explain(subject, hold->about).front().control];
            }
        }
    }
    std::vector<std::string> notes;
    notes.reserve(passedOver.size() + held.size());
    for (const auto& [why, names] : passedOver) {
        notes.push_back(fmt::format("Passed over ({}): {}. {}", names.size(), listed(names), why));
    }
    for (const auto& [control, sites] : held) {
        notes.push_back(
            context.actor.confined()
                ? fmt::format("A pause or a window holds it on {}.", counted(sites, "site"))
                : fmt::format("It is held on {}: {}. End control {}, or overrule it for the builds that "
                              "wait: headgate promote --source revert --now --reason R",
                              counted(sites, "site"), describe(state.at(control), context.now()),
                              control.value));
    }
    return notes;
}

void keepHold(const Context& context, RolloutId id, std::string_view reason) {
    const Rollout& rollout =
        context.draft.edit(id, [](Rollout& stopped) { stopped.holding = !stopped.onlyReverts; });
    if (rollout.holding && !holdControlOf(context.state(), id)) {
        context.draft.put(
            newControl(context, effect::Hold{id, rollout.name}, Scope::all(), reason, std::nullopt));
    }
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

int allowedFailures(const State& state, const Rollout& rollout) {
    const int ended = countTargets(state, rollout.id, TargetState::Succeeded) +
                      countTargets(state, rollout.id, TargetState::Failed);
    return rollout.wave == 0 ? 0 : rollout.maxFailures.value_or(std::max(2, ended / 50));
}

} // namespace headgate
