#include "models/core/controls/restores.h"

#include "models/core/base/text.h"
#include "models/core/controls/controls.h"
#include "models/core/scheduling/intake.h"

namespace headgate {

void beginEpoch(const Context& context) {
    const State& state = context.state();
    const Epoch* epoch = state.find(Id<Epoch>{state.epoch()});
    if (!epoch || epoch->begun) {
        return;
    }
    context.draft.edit(epoch->id, [](Epoch& begun) { begun.begun = true; });
    if (const Control* older = state.restoreHold()) {
        endControl(context.draft, older->id);
    }
    for (const BuildId id : std::vector(state.forced().begin(), state.forced().end())) {
        context.draft.edit(id, [](Build& build) { build.forced = false; });
    }
    // It may have halted, or been cancelled, since the backup.
    for (const auto& [id, rollout] : state.all<Rollout>()) {
        if (rollout.moving()) {
            context.draft.edit(id, [](Rollout& held) {
                held.state = held.state == RolloutState::Reverting ? held.state : RolloutState::Paused;
            });
        }
    }
    Control hold = newControl(context, ControlKind::Restore, Scope::all(), "", std::nullopt);
    hold.reason = "the builds that waited, the passes and the unclaimed instances wait for an operator";
    const ControlId id = context.draft.put(std::move(hold)).id;
    context.audit({.action = "restore",
                   .summary = fmt::format(
                       "{}. Control {} holds back what may have moved on since",
                       epoch->copied ? "The data folder is a copy" : "Restored from a backup", id.value)});
}

std::vector<SiteId> instancesHeldByRestore(const State& state) {
    std::vector<SiteId> held;
    for (const auto& [id, instance] : state.all<Instance>()) {
        if (isHeldByRestore(state, instance)) {
            held.push_back(instance.site());
        }
    }
    return held;
}

Result<std::string> settleRestoredInstances(const Context& context, std::optional<RestoredInstances> choice) {
    const State& state = context.state();
    const std::vector<SiteId> held = instancesHeldByRestore(state);
    const std::string instances = counted(held.size(), "unclaimed instance");
    if (held.empty()) {
        return "";
    }
    if (!choice) {
        std::vector<std::string> names;
        std::ranges::transform(held, std::back_inserter(names), [&](SiteId id) { return state.at(id).name; });
        return fail(
            Fault::Conflict,
            "The backup has {}, which customers may have claimed since: {}. Choose to keep them as "
            "claimed (--keep-claimed) or, if nobody has, to return them to their pools (--return-to-pool).",
            instances, listed(names));
    }
    if (choice == RestoredInstances::ReturnToPool) {
        return fmt::format("returned {} to the pools", instances);
    }
    const std::string kept = "Kept as claimed after a restore.";
    for (const SiteId site : held) {
        context.draft.edit(Instance::idOf(site), [&](Instance& instance) {
            instance.claimedAt = instance.claimedAt.value_or(context.now());
            instance.status =
                instance.status == InstanceStatus::Unclaimed ? InstanceStatus::Claimed : instance.status;
        });
        // Creating it again would wipe a customer's site as surely as removing it.
        for (const Action action : {Action::Remove, Action::Create}) {
            const auto id = state.queue(site).exclusive(action);
            if (!id || !isHeldByRestore(state, state.at(*id))) {
                continue;
            }
            if (state.at(*id).waiting()) {
                finish(context.draft, *id, BuildState::Cancelled, kept);
            } else if (!state.at(*id).heardAt) { // Its hand-off would be sent again once the hold has ended.
                context.draft.edit(*id, [&](Build& build) {
                    build.stop = Stop::Cancel;
                    build.stopAt = context.now();
                    build.message = kept;
                });
            }
        }
    }
    return fmt::format("kept {} as claimed", instances);
}

} // namespace headgate
