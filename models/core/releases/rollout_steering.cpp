#include "models/core/releases/rollout_steering.h"

#include "models/core/access/confinement.h"
#include "models/core/access/rights.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/releases/reverts.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/rollouts.h"
#include "models/core/releases/target_builds.h"

#include <ranges>

namespace headgate {

namespace {

/// The targets that a revert has yet to put back, although they are in neither of the states that it takes.
std::vector<TargetId> touchedAndSetAside(const State& state, RolloutId rollout) {
    std::vector<TargetId> found;
    for (const TargetState each : {TargetState::Waiting, TargetState::Held, TargetState::PassedOver,
                                   TargetState::NotReverted, TargetState::Checking, TargetState::Unproven}) {
        std::ranges::copy_if(targetsIn(state, rollout, each), std::back_inserter(found),
                             [&](TargetId id) { return state.at(id).touched; });
    }
    return found;
}

Result<> checkNoLaterRollout(const State& state, const Rollout& rollout) {
    for (const RolloutId other : state.releases().holding) {
        if (other == rollout.id || !state.at(other).active()) {
            continue;
        }
        for (const TargetState each : allOf<TargetState>()) {
            for (const TargetId id : targetsIn(state, other, each)) {
                if (std::ranges::count(targetsOf(state, state.at(id).site), rollout.id,
                                       &RolloutTarget::rollout) > 0) {
                    return fail(Fault::Conflict,
                                "Rollout {} is {}, and covers some of the same sites. Let it end, or cancel "
                                "it first.",
                                other.value, nameOf(state.at(other).state));
                }
            }
        }
    }
    return {};
}

void setGoing(const Context& context, RolloutId id, RolloutState state) {
    if (const Control* hold = holdControlOf(context.state(), id)) {
        endControl(context.draft, hold->id);
    }
    context.draft.edit(id, [&](Rollout& rollout) {
        rollout.state = state;
        rollout.holding = !rollout.onlyReverts;
        rollout.why.clear();
        rollout.bad = rollout.unknown = 0;
        rollout.newCauses.clear();
        rollout.endedAt.reset();
    });
}

void setTargets(Draft& draft, const std::vector<TargetId>& targets, TargetState state) {
    for (const TargetId id : targets) {
        draft.edit(id, [&](RolloutTarget& target) { target.state = state; });
    }
}

/// Whoever retries a site that failed its checks asks for that release again.
void liftBadVerdict(Draft& draft, const RolloutTarget& target) {
    const State& state = draft.state();
    const std::string& commit = commitFor(state, target);
    if (const Environment* known = environmentOf(state, target.site, target.branch);
        known && known->verdict() == CheckVerdict::Bad && isSameCommit(known->liveCommit(), commit)) {
        draft.edit(known->id, [&](Environment& asked) {
            liftRejection(asked, commit);
            asked.fate = asked.fate == Fate::Rejected && isSameCommit(asked.wantedCommit, commit)
                             ? Fate::Met
                             : asked.fate;
        });
    }
}

/// The sites that failed go first, and the rest of their kinds wait for one of them again.
void tryAgainFirst(const State& state, Rollout& rollout, const std::vector<TargetId>& failed) {
    constexpr std::size_t mostNextUp = 100;
    rollout.nextUp.clear();
    for (const TargetId id : failed | std::views::take(mostNextUp)) {
        rollout.nextUp.push_back(id);
        for (const KindId kind : state.at(id).kinds) {
            std::erase(rollout.suspects, kind);
            std::erase(rollout.trials, kind);
            rollout.trials.push_back(kind);
        }
    }
}

/// Applies an operator's action, and returns words for it that can follow the rollout's name.
std::string steer(const Context& context, const Rollout& rollout, const SteerRollout& command) {
    Draft& draft = context.draft;
    const State& state = context.state();
    const auto failed = targetsIn(state, rollout.id, TargetState::Failed);
    switch (command.action) {
    case RolloutAction::Pause:
        draft.edit(rollout.id, [](Rollout& paused) { paused.state = RolloutState::Paused; });
        withdrawWaiting(draft, rollout.id);
        return "is paused";
    case RolloutAction::Resume:
        if (rollout.state == RolloutState::Halted) {
            draft.edit(rollout.id,
                       [&](Rollout& resumed) { resumed.excused = static_cast<int>(failed.size()); });
        }
        setGoing(context, rollout.id, RolloutState::Running);
        return "goes on";
    case RolloutAction::Cancel:
        draft.edit(rollout.id, [&](Rollout& cancelled) {
            cancelled.state = RolloutState::Cancelled;
            cancelled.resolving.clear();
            cancelled.endedAt = context.now();
        });
        withdrawWaiting(draft, rollout.id);
        keepHold(context, rollout.id, command.reason.empty() ? "It was cancelled" : command.reason);
        return "is cancelled";
    case RolloutAction::Retry:
        setTargets(draft, failed, TargetState::Waiting);
        for (const TargetId id : failed) {
            liftBadVerdict(draft, state.at(id));
        }
        draft.edit(rollout.id, [&](Rollout& retried) {
            retried.excused = 0;
            tryAgainFirst(state, retried, failed);
        });
        setGoing(context, rollout.id,
                 rollout.state == RolloutState::Paused ? RolloutState::Paused : RolloutState::Running);
        return fmt::format("tries {} again", counted(failed.size(), "site"));
    case RolloutAction::Revert:
        break;
    }
    withdrawWaiting(draft, rollout.id);
    setTargets(draft, touchedAndSetAside(state, rollout.id), TargetState::Failed);
    setGoing(context, rollout.id, RolloutState::Reverting);
    int touched = 0;
    for (const TargetState each : {TargetState::Building, TargetState::Succeeded, TargetState::Failed}) {
        touched += countTargets(state, rollout.id, each);
    }
    return touched == 0
               ? "had changed no site, and is reverted"
               : fmt::format("is being reverted on {}", counted(static_cast<std::size_t>(touched), "site"));
}

} // namespace

bool appliesTo(const State& state, const Rollout& rollout, RolloutAction action) {
    using enum RolloutState;
    const auto any = [&](TargetState each) { return countTargets(state, rollout.id, each) > 0; };
    switch (action) {
    case RolloutAction::Pause:
        return rollout.state == Running || rollout.state == Baking;
    case RolloutAction::Resume:
        return rollout.state == Paused || rollout.state == Halted;
    case RolloutAction::Cancel:
        return !rollout.endedAt;
    case RolloutAction::Retry:
        return rollout.state <= Done && any(TargetState::Failed);
    case RolloutAction::Revert:
        break;
    }
    return rollout.state != Reverting &&
           (any(TargetState::Succeeded) || any(TargetState::Failed) || any(TargetState::Building) ||
            any(TargetState::NotReverted) || any(TargetState::Checking) || any(TargetState::Unproven));
}

Result<Outcome> handle(const Context& context, const SteerRollout& command) {
    const State& state = context.state();
    const auto found = existingRollout(state, command.rollout);
    HEADGATE_TRY(found);
    const Rollout& rollout = **found;
    if (!appliesTo(state, rollout, command.action)) {
        return fail(Fault::Conflict, "Rollout {} is {}, and has nothing to {}.{}", rollout.id.value,
                    nameOf(rollout.state), nameOf(command.action),
                    rollout.state == RolloutState::Reverted &&
                            appliesTo(state, rollout, RolloutAction::Revert)
                        ? " To try the sites that it did not put back, revert it again."
                        : "");
    }
    if (command.action != RolloutAction::Pause && command.action != RolloutAction::Cancel) {
        HEADGATE_TRY(checkNoLaterRollout(state, rollout));
    }
    const std::string done = steer(context, rollout, command);
    Outcome outcome = context.audited(
        {.action = fmt::format("rollout-{}", nameOf(command.action)),
         .summary = fmt::format("Rollout {} ({}) {}", rollout.id.value, titleOf(rollout), done),
         .reason = command.reason});
    if (command.action == RolloutAction::Revert) {
        outcome.notes = outlookOfRevert(context, rollout);
    }
    if (const int building = countTargets(state, rollout.id, TargetState::Building);
        building > 0 && !rollout.moving()) {
        outcome.notes.push_back(fmt::format("{} in progress will finish.", building));
    }
    if (const Control* hold = holdControlOf(state, rollout.id)) {
        outcome.notes.push_back(fmt::format(
            "Redeploys keep each site's live commit until a later rollout is done, or control {} is ended.",
            hold->id.value));
    }
    outcome.rollout = rollout.id;
    return outcome;
}

Result<> permit(const Context& context, const SteerRollout& command) {
    const auto rollout = visibleRollout(context.state(), context.actor.confinedTo, command.rollout);
    HEADGATE_TRY(rollout);
    return (*rollout)->owner == context.actor.name ? Result<>()
                                                   : refuseConfined(context, "steer someone else's rollout");
}

} // namespace headgate
