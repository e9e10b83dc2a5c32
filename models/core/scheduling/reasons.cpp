#include "models/core/scheduling/reasons.h"

#include "models/core/scheduling/backend_health.h"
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
        if (!(build.forced && constraint.yieldsToStartNow) && constraint.holds(subject)) {
            for (Reason& reason : constraint.explain(subject, constraint.about)) {
                reason.code = constraint.code;
                reason.ofItsSite = constraint.about == ScopeKind::Site &&
                                   (reason.control ? state.at(*reason.control).scope.kind == ScopeKind::Site
                                                   : reason.code != ReasonCode::Rollout);
                reasons.push_back(std::move(reason));
            }
        }
    }
    // A back end whose rest is over may be tried again, but only once there is room. Until then the outage is
    // what an operator needs to know.
    if (const BackendHealth health = healthOf(state, subject.backend, now);
        health.condition == BackendHealth::Condition::Refusing && !reasons.empty() && !build.forced &&
        std::ranges::count(reasons, ReasonCode::BackendUnhealthy, &Reason::code) == 0) {
        reasons.push_back(
            {ReasonCode::BackendUnhealthy,
             fmt::format("Back end {} has been refusing builds: {}", subject.backend, health.words)});
    }
    std::ranges::stable_sort(reasons, {}, &Reason::code);
    return reasons;
}

} // namespace headgate
