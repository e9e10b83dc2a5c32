#include "models/core/scheduling/reasons.h"

#include "models/core/scheduling/constraints.h"

namespace headgate {

std::vector<Reason> reasonsFor(const State& state, const Build& build, Time now) {
    std::vector<Reason> reasons;
    if (!build.waiting()) {
        return reasons;
    }
    if (!state.lease.alive(now)) {
        reasons.push_back({ReasonCode::NoScheduler, "No scheduler is running: start headgate serve"});
    }
    const Subject subject = Subject::of(state, build, now);
    for (const Constraint& constraint : constraints()) {
        if (!(build.forced && constraint.yieldsToStartNow) && constraint.blocks(subject, constraint.about)) {
            for (Reason& reason : constraint.explain(subject, constraint.about)) {
                reason.code = constraint.code;
                reasons.push_back(std::move(reason));
            }
        }
    }
    std::ranges::stable_sort(reasons, {}, &Reason::code);
    return reasons;
}

} // namespace headgate
