#include "models/core/scheduling/release_constraints.h"

#include "models/core/base/commits.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/live.h"

namespace headgate {

namespace {

/// The rollout that this build would get ahead of; null if there is none.
const Rollout* rolloutInTheWay(const Subject& s) {
    const Build& build = *s.build;
    const bool couldSpread = build.action == Action::Create ||
                             (build.action == Action::Deploy && s.gate && !traitsOf(build.source).ofRollout);
    const Rollout* hold = couldSpread ? holdOn(s.state, *s.site, build.branch) : nullptr;
    if (!hold || pinOf(s.state, *s.site, build.branch)) {
        return nullptr;
    }
    const std::string kept = commitUnderHold(s.state, *hold, build.site, build.branch, build.action);
    const bool harmless = build.commit.empty() ? traitsOf(build.source).rebuilds && !kept.empty()
                                               : isSameCommit(build.commit, kept);
    return harmless ? nullptr : hold;
}

} // namespace

Constraint branchPinned() {
    return {ReasonCode::Pinned,
            ScopeKind::Site,
            Needs::Build,
            Nature::Decision,
            [](const Subject& s, ScopeKind) { return s.build->parked; },
            [](const Subject& s, ScopeKind) {
                const Control* pin = pinOf(s.state, *s.site, s.build->branch);
                return std::vector{pin ? Reason{.text = describe(*pin, s.now), .control = pin->id}
                                       : Reason{.text = "Its branch was pinned"}};
            }};
}

Constraint bulkWorkHalted() {
    return {ReasonCode::Halted,
            ScopeKind::Site,
            Needs::Build,
            Nature::Decision,
            [](const Subject& s, ScopeKind) {
                return s.gate && haltOf(s.state, *s.site, s.build->branch, s.build->source);
            },
            [](const Subject& s, ScopeKind) {
                const Control& halt = *haltOf(s.state, *s.site, s.build->branch, s.build->source);
                return std::vector{Reason{.text = describe(halt, s.now), .control = halt.id}};
            }};
}

Constraint heldForRollout() {
    return {ReasonCode::Rollout,
            ScopeKind::Site,
            Needs::Build,
            Nature::Decision,
            [](const Subject& s, ScopeKind) { return rolloutInTheWay(s) != nullptr; },
            [](const Subject& s, ScopeKind) {
                const Rollout& rollout = *rolloutInTheWay(s);
                const Control* hold = holdControlOf(s.state, rollout.id);
                return std::vector{Reason{
                    .text = fmt::format("Rollout {} is {}, and this build could carry its release: {}",
                                        rollout.id.value, nameOf(rollout.state),
                                        s.build->commit.empty() ? "the commit to keep is not known"
                                                                : "it names a commit that is not live"),
                    .control = hold ? std::optional(hold->id) : std::nullopt}};
            }};
}

} // namespace headgate
