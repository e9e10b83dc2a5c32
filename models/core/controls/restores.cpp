#include "models/core/controls/restores.h"

#include "models/core/base/text.h"
#include "models/core/controls/controls.h"
#include "models/core/scheduling/intake.h"

namespace headgate {
namespace {

std::string_view describeCause(EpochCause cause) {
    switch (cause) {
    case EpochCause::Restored:
        return "Restored from a backup";
    case EpochCause::Copied:
        return "The data folder is a copy";
    case EpochCause::WentBack:
        return "The database has lost its latest commits";
    case EpochCause::Moved:
        break;
    }
    return "The database has failed over or been restored, and may have lost its latest commits";
}

} // namespace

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
    // A build that was handed off and taken back may have run since under that key.
    for (const auto& [id, build] : state.all<Build>()) {
        if (build.waiting() && build.tag != 0) {
            context.draft.edit(id, [](Build& waiting) { waiting.tag = 0; });
        }
    }
    // A moving rollout is paused, because it may have halted or been cancelled since the backup.
    for (const auto& [id, rollout] : state.all<Rollout>()) {
        if (rollout.moving()) {
            context.draft.edit(id, [](Rollout& held) {
                held.state = held.state == RolloutState::Reverting ? held.state : RolloutState::Paused;
            });
        }
    }
    Control hold = newControl(context, effect::Restore{}, Scope::all(), "", std::nullopt);
    hold.reason = fmt::format(
        "{}. Earlier builds, teardowns, the passes and the unclaimed instances wait for an operator",
        describeCause(epoch->cause));
    const ControlId id = context.draft.put(std::move(hold)).id;
    context.audit({.action = "restore",
                   .summary = fmt::format("{}. Control {} holds back what may have moved on since",
                                          describeCause(epoch->cause), id.value)});
}

void noteSwitchOver(const Context& context) {
    context.audit(
        {.action = "switch-over",
         .summary = "The database has moved to another server with all its commits. Nothing is held"});
}

std::vector<std::string> teardownsHeldByRestore(const State& state) {
    std::vector<std::string> held;
    for (const auto& [id, build] : state.all<Build>()) {
        if (build.action == Action::Teardown && build.waiting() && isHeldByRestore(state, build)) {
            held.push_back(fmt::format("{} · {} ({})", state.at(build.site).name, build.branch, label(id)));
        }
    }
    return held;
}

Result<> checkTeardownsConfirmed(const State& state, bool confirmed) {
    if (const auto due = teardownsHeldByRestore(state); !due.empty() && !confirmed) {
        return fail(
            Fault::Conflict,
            "Ending the hold would destroy {}: {}. Cancel the teardowns of those that are in use, and "
            "confirm the rest (--tear-down).",
            counted(due.size(), "environment"), listed(due));
    }
    return {};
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
        // Creating an instance again would wipe a customer's site as surely as removing it.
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
