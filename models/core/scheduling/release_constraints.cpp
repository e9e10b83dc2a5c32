#include "models/core/scheduling/release_constraints.h"

#include "models/core/base/commits.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"

namespace headgate {

namespace {

/// Says what keeps a build from the head, if the live commit that it would build instead is not known.
KeptBy whyWithoutACommit(const State& state, const Build& build) {
    const KeptBy keeper = build.commit.empty() && traitsOf(build.action).deploys ? whatKeepsLive(state, build)
                                                                                 : KeptBy::Nothing;
    return keeper != KeptBy::Nothing && !build.parked && commitToKeep(state, build).empty() ? keeper
                                                                                            : KeptBy::Nothing;
}

/// Returns the rollout that this build would get ahead of, or null.
const Rollout* rolloutInTheWay(const Subject& s) {
    if (s.state.releases().holding.empty()) {
        return nullptr;
    }
    return couldCarryARelease(s.state, *s.build) || whyWithoutACommit(s.state, *s.build) == KeptBy::Hold
               ? holdOn(s.state, *s.site, s.build->branch)
               : nullptr;
}

template <Awaits Kind>
Constraint conditionUnmet(ReasonCode code) {
    return {code,
            ScopeKind::Site,
            Needs::Build,
            Nature::Decision,
            [](const Subject& s, ScopeKind) {
                return awaitsConditions(s.state, *s.build) &&
                       std::ranges::count(unmetConditions(s.state, *s.build), Kind, &Unmet::kind) > 0;
            },
            [](const Subject& s, ScopeKind) {
                const auto unmet = unmetConditions(s.state, *s.build);
                return std::vector{Reason{.text = std::ranges::find(unmet, Kind, &Unmet::kind)->text}};
            }};
}

} // namespace

bool couldCarryARelease(const State& state, const Build& build) {
    const Site& site = state.at(build.site);
    const bool bulk = build.action == Action::Create ||
                      (build.action == Action::Deploy && build.gate() && !traitsOf(build.source).ofRollout);
    return bulk && !build.rebuilds() && holdOn(state, site, build.branch) &&
           !pinOf(state, site, build.branch) && !isSameCommit(build.commit, commitToKeep(state, build));
}

bool lacksACommit(const State& state, const Build& build) {
    return (state.releases().withRejections > 0 || !state.releases().holding.empty()) &&
           whyWithoutACommit(state, build) != KeptBy::Nothing;
}

Constraint headRejected() {
    return {ReasonCode::Rejected,
            ScopeKind::Site,
            Needs::Build,
            Nature::Decision,
            [](const Subject& s, ScopeKind) {
                return s.state.releases().withRejections > 0 &&
                       whyWithoutACommit(s.state, *s.build) == KeptBy::Rejection;
            },
            [](const Subject&, ScopeKind) {
                return std::vector{Reason{.text =
                                              "The branch's head was rolled back from, and the live commit "
                                              "is not known. Request a commit by its hash"}};
            }};
}

Constraint secretLocked() {
    return {ReasonCode::SecretLocked,
            ScopeKind::Site,
            Needs::Build,
            Nature::Fault,
            [](const Subject& s, ScopeKind) { return lockedSecretOf(s.state, *s.build) != nullptr; },
            [](const Subject& s, ScopeKind) {
                // With no leader, nothing is known of its key.
                return s.state.lease.alive(s.now)
                           ? std::vector{Reason{
                                 .text = fmt::format("The scheduler lacks the key of the secret {}. Put its "
                                                     "secrets.key back, or set the secret again",
                                                     lockedSecretOf(s.state, *s.build)->name)}}
                           : std::vector<Reason>();
            },
            false};
}

Constraint branchPinned() {
    return {ReasonCode::Pinned,
            ScopeKind::Site,
            Needs::Build,
            Nature::Decision,
            [](const Subject& s, ScopeKind) { return s.build->parked; },
            [](const Subject& s, ScopeKind) {
                const Control* pin = pinOf(s.state, *s.site, s.build->branch);
                return std::vector{pin ? Reason{.text = describe(*pin, s.now), .control = pin->id}
                                       : Reason{.text = "A rollback goes first"}};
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

std::vector<Constraint> conditionsUnmet() {
    return {conditionUnmet<Awaits::Ci>(ReasonCode::Ci), conditionUnmet<Awaits::After>(ReasonCode::After),
            conditionUnmet<Awaits::Approval>(ReasonCode::Approval)};
}

} // namespace headgate
