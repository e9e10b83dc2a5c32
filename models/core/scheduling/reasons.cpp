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
        if (!(build.forced && constraint.yieldsToStartNow) && constraint.blocks(subject, constraint.about)) {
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

std::string_view publicWordsFor(ReasonCode code) {
    switch (code) {
    case ReasonCode::NoScheduler:
        return "the scheduler is not running";
    case ReasonCode::Paused:
        return "builds are paused";
    case ReasonCode::Window:
        return "a planned freeze is in force";
    case ReasonCode::Pinned:
        return "the branch is pinned after a rollback";
    case ReasonCode::BackendMissing:
    case ReasonCode::BackendUnhealthy:
        return "the build platform is unavailable";
    case ReasonCode::BranchBusy:
        return "an earlier build of this branch is running";
    case ReasonCode::SiteCap:
        return "the site is at its cap";
    case ReasonCode::TeamCap:
        return "the team is at its cap";
    case ReasonCode::BackendCap:
    case ReasonCode::GlobalCap:
        return "all builders are busy";
    default:
        return "it is held by an operator or a limit";
    }
}

} // namespace headgate
