#include "models/core/releases/target_conditions.h"

#include "models/core/base/commits.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/pushes/ci_results.h"

namespace headgate {

TargetStanding standingWithConditions(const State& state, const Rollout& rollout, const RolloutTarget& target,
                                      Time now) {
    const Site* site = state.find(target.site);
    const std::string& commit = target.commit.empty() ? rollout.commit : target.commit;
    if (!site || rollout.state == RolloutState::Reverting || !hasConditions(state, *site, target.branch) ||
        isSameCommit(commit, liveCommitOf(state, site->id, target.branch))) {
        return {};
    }
    TargetStanding standing;
    for (const Unmet& unmet : unmetConditions(state, *site, commit, rollout.approved)) {
        if (unmet.kind != Awaits::Ci || unmet.red || !isCiUnknown(state, *site, commit, now)) {
            return {unmet.text + '.'};
        }
        standing.needsALook = true;
    }
    return standing;
}

} // namespace headgate
