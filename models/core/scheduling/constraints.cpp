#include "models/core/scheduling/constraints.h"

#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/scheduling/backend_health.h"
#include "models/core/scheduling/protection.h"
#include "models/core/scheduling/refusals.h"
#include "models/core/scheduling/release_constraints.h"
#include "models/core/scheduling/slots.h"
#include "models/core/scheduling/sweeps.h"
#include "models/core/state/limits.h"

namespace headgate {

namespace {

using Reasons = std::vector<Reason>;
using Condition = BackendHealth::Condition;

constexpr std::size_t mostNamed = 10;

/// Chooses "at" or "over", because lowering a cap can leave more builds in progress than it allows.
std::string_view atOrOver(std::int64_t held, int cap) {
    return held > cap ? "over" : "at";
}

template <class Builds, class Predicate>
std::vector<BuildId> firstInProgress(const State& state, const Builds& builds, Predicate matches) {
    std::vector<BuildId> found;
    for (auto id = builds.begin(); id != builds.end() && found.size() < mostNamed; ++id) {
        if (matches(state.at(*id))) {
            found.push_back(*id);
        }
    }
    return found;
}

std::vector<BuildId> firstInProgress(const State& state, const Scope& scope) {
    return firstInProgress(state, state.inProgress(),
                           [&](const Build& build) { return scope.covers(placementOf(state, build)); });
}

/// Returns the controls that hold the subject in its scope of one kind. Depending on `Code`, they are pauses,
/// open windows, or ramps with no start left this minute.
template <ReasonCode Code>
std::vector<const Control*> holding(const Subject& s, ScopeKind about) {
    const auto scope = s.state.all<Control>().empty() ? std::nullopt : Scope::covering(about, s.placement());
    auto controls = scope ? s.state.controlsOn(*scope) : std::vector<const Control*>();
    std::erase_if(controls, [&](const Control* control) {
        return !(Code == ReasonCode::Paused ? control->pauses()
                 : Code == ReasonCode::Window
                     ? control->as<effect::Window>() && !control->freezesProduction()
                     : control->as<effect::Ramp>() && control->get<effect::Ramp>().spent(s.now));
    });
    return controls;
}

template <ReasonCode Code>
Constraint heldByControls(ScopeKind about) {
    const bool passesGoRound =
        Code != ReasonCode::Ramp && about != ScopeKind::All && about != ScopeKind::Gate;
    return {Code,
            about,
            needsOf(about),
            Code == ReasonCode::Paused ? Nature::Decision : Nature::Rate,
            [](const Subject& s, ScopeKind kind) { return !holding<Code>(s, kind).empty(); },
            [](const Subject& s, ScopeKind kind) {
                constexpr std::size_t most = 3;
                const auto controls = holding<Code>(s, kind);
                Reasons reasons;
                for (const Control* control : std::span(controls).first(std::min(controls.size(), most))) {
                    reasons.push_back({.text = describe(*control, s.now), .control = control->id});
                }
                reasons.back().text += controls.size() > most
                                           ? fmt::format(" (and {} more like it)", controls.size() - most)
                                           : "";
                return reasons;
            },
            true,
            !passesGoRound
                ? ""
                : capitalised(nounFor(about)) + (Code == ReasonCode::Paused ? " paused" : " in a window"),
            true};
}

Constraint productionFrozen() {
    return {ReasonCode::Window,
            ScopeKind::Site,
            Needs::Build,
            Nature::Rate,
            [](const Subject& s, ScopeKind) { return productionWindowOver(s.state, *s.build) != nullptr; },
            [](const Subject& s, ScopeKind) {
                const Control& window = *productionWindowOver(s.state, *s.build);
                return Reasons{{.text = describe(window, s.now), .control = window.id}};
            }};
}

Reasons explainTeamCap(const Subject& s, ScopeKind /*about*/) {
    const Limit cap = limitOf(s.state, LimitKey::teamCap(s.team->name));
    return {{.text = fmt::format("Team {} {} its cap, {} of {}", s.team->name,
                                 atOrOver(s.team->load.inProgress, cap.value), s.team->load.inProgress,
                                 cap.value),
             .builds = firstInProgress(s.state, Scope::team(s.team->name)),
             .control = cap.control}};
}

Constraint teamBlocked() {
    return {ReasonCode::TeamCap,
            ScopeKind::Team,
            Needs::Team,
            Nature::Decision,
            [](const Subject& s, ScopeKind) { return teamCap(s.state, *s.team) == 0; },
            explainTeamCap,
            true,
            "Team blocked by a cap of 0"};
}

Constraint teamFull() {
    return {ReasonCode::TeamCap,
            ScopeKind::Team,
            Needs::Team,
            Nature::Room,
            [](const Subject& s, ScopeKind) {
                const int cap = s.team->load.inProgress > 0 ? teamCap(s.state, *s.team) : 0;
                return cap > 0 && s.team->load.inProgress >= cap;
            },
            explainTeamCap};
}

Constraint beingCancelled() {
    return {ReasonCode::Cancelling,
            ScopeKind::Site,
            Needs::Build,
            Nature::Decision,
            [](const Subject& s, ScopeKind) { return cancellationOf(s.state, *s.build) != nullptr; },
            [](const Subject& s, ScopeKind) {
                const Control& cancellation = *cancellationOf(s.state, *s.build);
                return Reasons{{.text = describe(cancellation, s.now), .control = cancellation.id}};
            },
            false};
}

Constraint heldByRestore() {
    return {ReasonCode::Restored,
            ScopeKind::All,
            Needs::Build,
            Nature::Decision,
            [](const Subject& s, ScopeKind) { return isHeldByRestore(s.state, *s.build); },
            [](const Subject& s, ScopeKind) {
                const ControlId hold = s.state.restoreHold()->id;
                return Reasons{
                    {.text = fmt::format("{}: end control {}",
                                         s.build->action == Action::Teardown
                                             ? "Teardowns wait to be confirmed after a restore"
                                             : "It waited before the restore, and may have run since",
                                         hold.value),
                     .control = hold}};
            }};
}

Constraint backendMissing() {
    return {ReasonCode::BackendMissing,
            ScopeKind::Backend,
            Needs::Group,
            Nature::Fault,
            [](const Subject& s, ScopeKind) {
                return healthOf(s.state, s.backend, s.now).condition == Condition::Missing;
            },
            [](const Subject& s, ScopeKind) {
                // With no leader, nothing is known of its configuration.
                return s.state.lease.alive(s.now)
                           ? Reasons{{.text = fmt::format(
                                          "Back end {} is not in headgate.toml on {}: add it there",
                                          s.backend, s.state.lease.holder.host)}}
                           : Reasons();
            },
            false,
            "Back end unhealthy or missing"};
}

Constraint backendUnhealthy() {
    return {ReasonCode::BackendUnhealthy,
            ScopeKind::Backend,
            Needs::Group,
            Nature::Fault,
            [](const Subject& s, ScopeKind) {
                const BackendHealth health = healthOf(s.state, s.backend, s.now);
                return !health.takesBuilds() && health.condition != Condition::Missing;
            },
            [](const Subject& s, ScopeKind) {
                const BackendHealth health = healthOf(s.state, s.backend, s.now);
                return Reasons{
                    {.text = health.condition == Condition::Broken
                                 ? fmt::format("Back end {} cannot run: {}", s.backend, health.words)
                                 : fmt::format(
                                       "Back end {} is refusing builds, next try within {}: {}", s.backend,
                                       describe(*s.state.backendNamed(s.backend)->retryAt - s.now + 1s),
                                       health.words)}};
            },
            false,
            "Back end unhealthy or missing"};
}

Constraint siteResting() {
    return {ReasonCode::BackendUnhealthy,
            ScopeKind::Site,
            Needs::Site,
            Nature::Fault,
            [](const Subject& s, ScopeKind) { return !s.republishes && restOf(s.state, s.site->id); },
            [](const Subject& s, ScopeKind) {
                const SiteRefusal& rest = *restOf(s.state, s.site->id);
                return Reasons{
                    {.text = fmt::format("Back end {} is refusing this site, next try within {}: {}",
                                         s.backend, describe(*rest.retryAt - s.now + 1s), rest.words)}};
            }};
}

Constraint branchBusy() {
    return {
        ReasonCode::BranchBusy,
        ScopeKind::Site,
        Needs::Build,
        Nature::Turn,
        [](const Subject& s, ScopeKind) { return s.state.queue(s.site->id).blockerOf(*s.build).has_value(); },
        [](const Subject& s, ScopeKind) {
            const Build& other = s.state.at(*s.state.queue(s.site->id).blockerOf(*s.build));
            const std::string what =
                other.action == Action::Create ? "The site is being created" : other.branch + " is building";
            return Reasons{{.text = fmt::format("{} ({})", what, label(other.id)), .builds = {other.id}}};
        },
        false};
}

Constraint siteBlocked() {
    return {ReasonCode::SiteCap,
            ScopeKind::Site,
            Needs::Site,
            Nature::Decision,
            [](const Subject& s, ScopeKind) { return siteCap(s.state, *s.site) == 0; },
            [](const Subject& s, ScopeKind) {
                const Limit cap = limitOf(s.state, LimitKey::siteCap(s.site->name));
                const Setting setting = settingOf(s.state, LimitKey::siteCap(s.site->name));
                const bool signedFor = !cap.control && setting.value && !setting.setBy.empty();
                return Reasons{
                    {.text = fmt::format("Site blocked: its cap is 0 ({})",
                                         signedFor ? "set by " + setting.setBy +
                                                         (setting.reason.empty() ? "" : ": " + setting.reason)
                                                   : describeOrigin(s.state, cap, s.now)),
                     .control = cap.control}};
            },
            true,
            "Site blocked by a cap of 0"};
}

Constraint siteFull() {
    return {ReasonCode::SiteCap,
            ScopeKind::Site,
            Needs::Build,
            Nature::Room,
            [](const Subject& s, ScopeKind) {
                return s.build->state != BuildState::Queued && !s.build->parked && !s.build->frozen &&
                       !(s.gate && hasSlotFor(s.state, *s.build)) && siteCap(s.state, *s.site) > 0;
            },
            [](const Subject& s, ScopeKind) {
                const SiteQueue& queue = s.state.queue(s.site->id);
                std::vector<BuildId> holders =
                    firstInProgress(s.state, queue.inProgress(), [](const Build&) { return true; });
                for (auto next = queue.queued().begin();
                     next != queue.queued().end() && holders.size() < mostNamed; ++next) {
                    holders.push_back(next->id);
                }
                std::vector<std::string> labels;
                std::ranges::transform(holders, std::back_inserter(labels), label);
                const std::size_t held = queue.inProgress().size() + queue.queued().size();
                const Limit cap = limitOf(s.state, LimitKey::siteCap(s.site->name));
                return Reasons{{.text = fmt::format("Site {} its cap, {} of {} ({})",
                                                    atOrOver(static_cast<std::int64_t>(held), cap.value),
                                                    held, cap.value, listed(labels, held)),
                                .builds = holders,
                                .control = cap.control}};
            }};
}

Constraint gateClosed() {
    return {ReasonCode::Gate,
            ScopeKind::Gate,
            Needs::Group,
            Nature::Rate,
            [](const Subject& s, ScopeKind) {
                const Control* drain = s.gate ? backlogDrainOf(s.state, Scope::gate(*s.gate)) : nullptr;
                return s.gate && budgetOf(s.state, *s.gate, s.now).left() == 0 &&
                       !(drain && drain->get<effect::Backlog>().grantsStart(s.now));
            },
            [](const Subject& s, ScopeKind) {
                const GateBudget budget = budgetOf(s.state, *s.gate, s.now);
                return Reasons{
                    {.text = fmt::format("The {} gate is closed, {} of {} {}{}", nameOf(*s.gate), budget.used,
                                         budget.limit, s.gate == Gate::Prewarm ? "at once" : "this hour",
                                         budget.opensAt && !isPaused(s.state, Scope::gate(*s.gate)) &&
                                                 !isPaused(s.state, Scope::all())
                                             ? "; opens in " + describe(*budget.opensAt - s.now)
                                             : ""),
                     .builds = firstInProgress(s.state, Scope::gate(*s.gate)),
                     .control = limitOf(s.state, LimitKey::gateRate(*s.gate)).control}};
            }};
}

Constraint bulkShareUsed() {
    return {ReasonCode::BulkShare,
            ScopeKind::All,
            Needs::Group,
            Nature::Room,
            [](const Subject& s, ScopeKind) { return s.gate && bulkInProgress(s.state) >= bulkCap(s.state); },
            [](const Subject& s, ScopeKind) {
                return Reasons{
                    {.text = fmt::format("Bulk work holds its share, {} of {} builders",
                                         bulkInProgress(s.state), bulkCap(s.state)),
                     .builds = firstInProgress(s.state, s.state.inProgress(),
                                               [](const Build& build) { return build.gate().has_value(); }),
                     .control = limitOf(s.state, {LimitKind::BulkShare}).control}};
            }};
}

Reasons explainBackendCap(const Subject& s, ScopeKind /*about*/) {
    const Scope scope = Scope::backend(s.backend);
    const Limit cap = limitOf(s.state, LimitKey::backendCap(s.backend));
    const int effective = effectiveCap(s.state, s.backend, s.gate.has_value());
    // While a lowered cap is full nothing is handed off, so no new refusal would show the cause.
    const BackendHealth health = healthOf(s.state, s.backend, s.now);
    const std::string cause =
        health.condition == Condition::Refusing ? fmt::format(". It last said: {}", health.words) : "";
    return {{.text = fmt::format("Back end {} {} {}, {} of {}{}", s.backend,
                                 atOrOver(s.state.load(scope).inProgress, effective),
                                 effective < cap.value ? "the cap that protects it while it struggles"
                                                       : "its cap",
                                 s.state.load(scope).inProgress, effective, cause),
             .builds = firstInProgress(s.state, scope),
             .control = cap.control}};
}

Constraint backendBlocked() {
    return {ReasonCode::BackendCap,
            ScopeKind::Backend,
            Needs::Group,
            Nature::Decision,
            [](const Subject& s, ScopeKind) {
                return limitOf(s.state, LimitKey::backendCap(s.backend)).value == 0;
            },
            explainBackendCap,
            true,
            "Back end blocked by a cap of 0"};
}

Constraint backendFull() {
    return {ReasonCode::BackendCap,
            ScopeKind::Backend,
            Needs::Group,
            Nature::Room,
            [](const Subject& s, ScopeKind) {
                const int cap = effectiveCap(s.state, s.backend, s.gate.has_value());
                return cap > 0 && cap != unlimited &&
                       s.state.load(Scope::backend(s.backend)).inProgress >= cap;
            },
            explainBackendCap};
}

Constraint allBuildersBusy() {
    return {ReasonCode::GlobalCap,
            ScopeKind::All,
            Needs::Group,
            Nature::Room,
            [](const Subject& s, ScopeKind) { return s.state.load().inProgress >= globalCap(s.state); },
            [](const Subject& s, ScopeKind) {
                const Limit cap = limitOf(s.state, {LimitKind::GlobalCap});
                return Reasons{{.text = cap.value == 0 ? "All builds blocked: the global cap is 0"
                                                       : fmt::format("All builders busy, {} of {}",
                                                                     s.state.load().inProgress, cap.value),
                                .builds = firstInProgress(s.state, Scope::all()),
                                .control = cap.control}};
            }};
}

Constraint allPublishersBusy() {
    return {ReasonCode::Publishers,
            ScopeKind::All,
            Needs::Group,
            Nature::Room,
            [](const Subject& s, ScopeKind) {
                return s.republishes && std::ssize(s.state.republishing()) >= mostRepublishedAtOnce;
            },
            [](const Subject& s, ScopeKind) {
                return Reasons{
                    {.text = fmt::format("{} kept deploys are being published, which is the most at once",
                                         s.state.republishing().size()),
                     .builds = {s.state.republishing().begin(), s.state.republishing().end()}}};
            }};
}

} // namespace

const Control* productionWindowOver(const State& state, const Build& build) {
    if (state.productionWindows().empty() || build.action != Action::Deploy ||
        build.branch != productionBranchOf(state, state.at(build.site))) {
        return nullptr;
    }
    const Placement placement = placementOf(state, build);
    for (const ControlId id : state.productionWindows()) {
        if (const Control& window = state.at(id); window.scope.covers(placement)) {
            return &window;
        }
    }
    return nullptr;
}

const std::vector<const Constraint*>& constraintsToAsk(const State& state) {
    static const auto lists = [] {
        std::array<std::vector<const Constraint*>, 4> made;
        for (std::size_t i = 0; i < made.size(); ++i) {
            for (const Constraint& each : constraints()) {
                const bool isCondition = each.code >= ReasonCode::Ci && each.code <= ReasonCode::Approval;
                if ((i % 2 == 1 || !each.isOfAControl) && (i >= 2 || !isCondition)) {
                    made.at(i).push_back(&each);
                }
            }
        }
        return made;
    }();
    return lists.at((state.all<Control>().empty() ? 0U : 1U) +
                    (state.releases().withConditions > 0 ? 2U : 0U));
}

const std::vector<Constraint>& constraints() {
    static const std::vector<Constraint> all = [] {
        std::vector list{allBuildersBusy(), beingCancelled(), heldByRestore(), branchPinned(),
                         bulkWorkHalted(),  heldForRollout(), headRejected(),  secretLocked()};
        std::ranges::copy(conditionsUnmet(), std::back_inserter(list));
        for (const ScopeKind kind : allOf<ScopeKind>()) {
            list.insert(list.end(),
                        {heldByControls<ReasonCode::Paused>(kind), heldByControls<ReasonCode::Window>(kind),
                         heldByControls<ReasonCode::Ramp>(kind)});
        }
        list.insert(list.end(),
                    {productionFrozen(), siteBlocked(), teamBlocked(), backendBlocked(), backendMissing(),
                     backendUnhealthy(), siteResting(), branchBusy(), siteFull(), teamFull(), gateClosed(),
                     bulkShareUsed(), backendFull(), allPublishersBusy()});
        return list;
    }();
    return all;
}

} // namespace headgate
