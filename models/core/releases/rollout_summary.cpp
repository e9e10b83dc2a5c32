#include "models/core/releases/rollout_summary.h"

#include "models/core/base/commits.h"
#include "models/core/environments/live.h"
#include "models/core/releases/held_targets.h"
#include "models/core/state/limits.h"

namespace headgate {

std::vector<SiteError> notesOf(const State& state, RolloutId rollout, TargetState wanted, std::size_t most) {
    std::vector<SiteError> notes;
    for (const TargetId id : targetsIn(state, rollout, wanted, most)) {
        const Site* site = state.find(state.at(id).site);
        notes.push_back({site ? site->name : "a removed site", state.at(id).note});
    }
    return notes;
}

std::optional<Duration> timeLeftOf(const State& state, const Rollout& rollout, Time now) {
    const GateBudget gate = budgetOf(state, Gate::Redeploy, now);
    if (!rollout.rate && gate.limit == 0) {
        return std::nullopt;
    }
    const Duration build = rollout.usualTime.value_or(0ms);
    Duration left = std::max(0ms, rollout.nextAt.value_or(now) - now);
    // Sites whose pause has no end are passed over, unless the rollout cannot do without them.
    Duration untilFree{};
    for (const Control* hold : holdsOf(state, rollout)) {
        const bool ofAll = hold == holdOfAll(state, rollout);
        if (!hold->expiresAt && (ofAll || hold->scope.kind == ScopeKind::Backend ||
                                 countTargets(state, rollout.id, TargetState::Held) +
                                         countTargets(state, rollout.id, TargetState::PassedOver) ==
                                     countTargets(state, rollout.id))) {
            return std::nullopt;
        }
        Duration& longest = ofAll ? left : untilFree;
        longest = std::max(longest, hold->expiresAt.value_or(now) - now);
    }
    int starts = 0;
    for (int wave = 0; wave < rollout.waves; ++wave) {
        const int sites = countTargets(state, rollout.id, TargetState::Waiting, wave) +
                          countTargets(state, rollout.id, TargetState::Building, wave);
        if (sites == 0) {
            continue;
        }
        left += starts > 0 ? rollout.bake : 0ms;
        starts += sites;
        const int beyondBudget = std::max(0, starts - gate.left());
        const Duration lastStart = rollout.rate
                                       ? left + Duration(1h) * (sites - 1) / *rollout.rate
                                       : Duration(1h) * ((beyondBudget + gate.limit - 1) / gate.limit);
        left = std::max(lastStart, left + build * ((sites - 1) / bulkCap(state))) + build;
    }
    return untilFree > 0ms ? std::max(left, untilFree + build) : left;
}

std::string titleOf(const Rollout& rollout) {
    return fmt::format(
        "{} {} {}", rollout.name, rollout.onlyReverts ? "back from" : "to",
        shortCommit(rollout.commit, rollout.onlyRebuilds ? "new variables" : "each branch's head"));
}

std::string describeHalt(const State& state, const Rollout& rollout) {
    constexpr std::size_t mostQuoted = 100;
    const auto failures = notesOf(state, rollout.id, TargetState::Failed, mostQuoted);
    return rollout.why + (failures.empty() ? "." : ". Failed so far: " + describeFailures(failures));
}

} // namespace headgate
