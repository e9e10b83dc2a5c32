#include "models/core/releases/reverts.h"

#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/environments/results.h"
#include "models/core/releases/held_targets.h"
#include "models/core/releases/rollouts.h"
#include "models/core/releases/target_builds.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/state/limits.h"

namespace headgate {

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
    takeTargets(context, rollout, candidates, room - waiting + static_cast<int>(held));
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
    std::vector<std::string> running;
    for (const TargetId id : targetsIn(state, rollout.id, TargetState::Building)) {
        running.push_back(label(state.at(id).build.value()));
    }
    if (!running.empty()) {
        notes.push_back(fmt::format("Still building the release: {}. Each site is put back once its build "
                                    "has ended, or has been cancelled.",
                                    listed(running)));
    }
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

} // namespace headgate
