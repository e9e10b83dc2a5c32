#include "models/core/releases/rollouts.h"

#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/live.h"
#include "models/core/environments/results.h"
#include "models/core/releases/held_targets.h"
#include "models/core/releases/reverts.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/target_builds.h"
#include "models/core/releases/wave_checks.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

#include <ranges>

namespace headgate {

namespace {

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
        takeTargets(context, rollout, withNextUpFirst(state, rollout, inWave(mostTargetsACycle)), room);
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

void auditRollout(const Context& context, const Rollout& rollout, const std::string& action,
                  const std::string& what) {
    context.audit({.action = action,
                   .summary = fmt::format("Rollout {} ({}) {}", rollout.id.value, titleOf(rollout), what)});
}

void keepHold(const Context& context, RolloutId id, std::string_view reason) {
    const Rollout& rollout =
        context.draft.edit(id, [](Rollout& stopped) { stopped.holding = !stopped.onlyReverts; });
    if (rollout.holding && !holdControlOf(context.state(), id)) {
        context.draft.put(
            newControl(context, effect::Hold{id, rollout.name}, Scope::all(), reason, std::nullopt));
    }
}

int allowedFailures(const State& state, const Rollout& rollout) {
    const int ended = countTargets(state, rollout.id, TargetState::Succeeded) +
                      countTargets(state, rollout.id, TargetState::Failed);
    return rollout.wave == 0 ? 0 : rollout.maxFailures.value_or(std::max(2, ended / 50));
}

} // namespace headgate
