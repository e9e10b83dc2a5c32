#include "models/core/scheduling/starts.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/environments/proposals.h"
#include "models/core/environments/results.h"
#include "models/core/environments/wanted.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/instances.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/overlap.h"
#include "models/core/scheduling/protection.h"
#include "models/core/scheduling/refusals.h"
#include "models/core/scheduling/set_aside.h"
#include "models/core/scheduling/slots.h"
#include "models/core/scheduling/sweeps.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

/// Compares two contenders. Turns count only within one gate, because they order only the
/// pre-warm gate's builds.
bool goesBefore(const Contender& a, const Contender& b, bool sameGate) {
    return sameGate ? a < b
                    : std::tie(a.tier, a.teamInProgress, a.siteInProgress, a.since, a.id) <
                          std::tie(b.tier, b.teamInProgress, b.siteInProgress, b.since, b.id);
}

/// Returns a group's best contender, and when its site was last refused. A refusing back end is probed with
/// the site that it refused longest ago. Otherwise one site that it never takes would block all the others.
std::pair<Contender, Time> headOf(const State& state, const StartGroup& group, const ContenderLine& line) {
    if (const Backend* backend = state.backendNamed(group.backend); !backend || backend->refusals == 0) {
        return {line.front(), Time()};
    }
    std::pair best{line.front(), Time::max()};
    line.forEach([&](const Contender& offer) {
        const SiteRefusal* refusal = state.find(SiteRefusal::idOf(state.at(offer.id).site));
        const Time refusedAt = refusal ? refusal->at : Time();
        best = refusedAt < best.second ? std::pair(offer, refusedAt) : best;
        return refusal != nullptr;
    });
    return best;
}

/// Returns the best contender of the groups that nothing blocks. It chooses among builds that have a slot of
/// their site or, with `lending`, among interactive builds that have none.
std::optional<BuildId> bestOffer(Draft& draft, bool lending) {
    const State& state = draft.state();
    std::optional<Contender> best;
    std::optional<Gate> bestGate;
    Time bestRefusedAt;
    for (const auto& [group, offers] : draft.readyIndex().groups()) {
        const ContenderLine& line = lending ? offers.siteFull : offers.ready;
        if (line.empty() || (lending && group.gate) ||
            firstBlocking({state, draft.now(), group.backend, group.gate, nullptr, nullptr, nullptr,
                           group.republishes})) {
            continue;
        }
        const auto [offer, refusedAt] = headOf(state, group, line);
        if (!best || refusedAt < bestRefusedAt ||
            (refusedAt == bestRefusedAt && goesBefore(offer, *best, group.gate == bestGate))) {
            best = offer;
            bestGate = group.gate;
            bestRefusedAt = refusedAt;
        }
    }
    return best ? std::optional(best->id) : std::nullopt;
}

std::optional<BuildId> nextToStart(Draft& draft) {
    const int idle = globalCap(draft.state()) - draft.state().load().inProgress;
    const auto best = bestOffer(draft, false);
    return !best && idle > limitOf(draft.state(), {LimitKind::KeepFree}).value ? bestOffer(draft, true)
                                                                               : best;
}

/// Applies `change` to each rolling window that counts this build's start.
template <class Change>
void forEachWindow(Draft& draft, const Build& build, Change change) {
    const State& state = draft.state();
    if (const auto gate = build.gate(); gate && gate != Gate::Prewarm && gate != Gate::Push) {
        GateUse use = useOf(state, *gate);
        change(build.allowance == DrainAllowance::Gate ? use.drained : use.window, gateWindow);
        draft.update(std::move(use));
    }
    if (state.all<Control>().empty()) {
        return;
    }
    for (const Scope& scope : scopesOf(state, build)) {
        for (const Control* control : state.controlsOn(scope)) {
            if (control->kind() == ControlKind::Ramp) {
                draft.edit(control->id,
                           [&](Control& ramp) { change(ramp.get<effect::Ramp>().starts, rampWindow); });
            }
        }
    }
}

/// Returns the commit whose paths a push may be compared with. It is empty in any doubt, and then the push
/// builds.
std::string commitToCompareWith(const State& state, const Build& build) {
    const Environment* environment = build.onlyPushed && !pathsOf(state, state.at(build.site)).empty()
                                         ? environmentOf(state, build.site, build.branch)
                                         : nullptr;
    const bool certain = environment && environment->halfDeployed == BuildId{} &&
                         environment->liveInputs == build.inputs && !build.forced && !build.keepsLive &&
                         state.queue(build.site).deployingOn(build.branch).empty();
    return certain ? environment->liveCommit() : "";
}

/// `backend` is about to be given the build.
void chooseInputs(const State& state, const Backend& backend, Build& build) {
    build.keptKey = backend.keeps > 0 ? build.keptKey : CompactText();
    if (build.republishes()) {
        build.publishing = Publishing::Asked; // It has nothing to build first.
        return;
    }
    build.inputs = inputsFor(state, state.at(build.site), build.branch);
    build.comparedWith = backend.checksOut ? commitToCompareWith(state, build) : "";
}

/// `drain` is the backlog drain whose allowance the start uses, if any.
void start(Draft& draft, BuildId id, const Control* drain = nullptr) {
    const State& state = draft.state();
    DrainAllowance allowance = DrainAllowance::None;
    if (drain) {
        allowance = drain->scope.kind == ScopeKind::Site ? DrainAllowance::Site : DrainAllowance::Gate;
        draft.edit(drain->id, [&](Control& used) {
            auto& backlog = used.get<effect::Backlog>();
            backlog.starts.record(draft.now(), backlog.pace());
        });
    }
    const Build& started = draft.edit(id, [&](Build& build) {
        chooseCommit(state, build);
        build.state = BuildState::Tasked;
        build.startedAt = draft.now();
        build.allowance = allowance;
        ++build.attempt;
        build.tag = build.tag != 0 ? build.tag : draft.salt;
        build.epoch = state.epoch();
        build.term = state.lease.term;
        build.node = state.lease.holder.node;
        build.backend = state.at(build.site).backend;
        const Backend& backend = *state.backendNamed(build.backend);
        build.backendKind = backend.kind;
        build.publishing =
            backend.publishes && traitsOf(build.action).deploys ? Publishing::Later : Publishing::Unasked;
        build.frozen = false;
        chooseInputs(state, backend, build);
    });
    forEachWindow(draft, started,
                  [&](RollingWindow& window, Duration length) { window.record(draft.now(), length); });
    noteStarted(draft, started);
    noteTargetStarted(draft, started);
    assessBefore(draft, started);

    // A back end that has been refusing gets one build as a probe, not the whole backlog.
    if (const Backend* backend = state.backendNamed(started.backend); backend->refusals > 0) {
        draft.edit(backend->id, [&](Backend& probed) { probed.retryAt = draft.now() + 1min; });
    }
}

void startOrSetAside(const Context& context, BuildId id, const Control* drain = nullptr) {
    if (const auto failure = failureOf(context.draft, [&] {
            if (const auto chosen = buildToStart(context.draft, id)) {
                start(context.draft, *chosen, drain);
            }
        })) {
        setAside(context, id, *failure);
    }
}

void startForced(const Context& context) {
    const Draft& draft = context.draft;
    const State& state = draft.state();
    for (const BuildId id : std::vector(state.forced().begin(), state.forced().end())) {
        if (!firstBlocking(Subject::of(state, state.at(id), draft.now()),
                           [](const Constraint& c) { return !c.yieldsToStartNow; })) {
            startOrSetAside(context, id);
        }
    }
}

/// Starts the builds of sites' backlog drains. This runs before the fair order, because on a busy platform a
/// drain would otherwise never get its rate.
void startSiteBacklogs(const Context& context) {
    const State& state = context.state();
    const Time now = context.now();
    for (const Control& drain : controlsWhere(state, [&](const Control& c) {
             return c.scope.kind == ScopeKind::Site && c.as<effect::Backlog>() &&
                    c.get<effect::Backlog>().grantsStart(now) && state.siteNamed(c.scope.name);
         })) {
        const Site& site = *state.siteNamed(drain.scope.name);
        const SiteQueue& queue = state.queue(site.id);
        if (!queue.pending().empty() &&
            !firstBlocking(Subject::of(state, state.at(queue.pending().begin()->id), now),
                           std::not_fn(isSiteSlots))) {
            startOrSetAside(context, queue.pending().begin()->id, &drain);
        }
    }
}

} // namespace

void startBuilds(const Context& context) {
    Draft& draft = context.draft;
    const State& state = draft.state();
    startForced(context);
    settleSites(draft);
    startSiteBacklogs(context);
    settleSites(draft);
    while (const auto id = nextToStart(draft)) {
        // When all sites' builds are being cancelled, a site learns of it here, which saves visiting every
        // site at once.
        if (cancellationOf(state, state.at(*id))) {
            draft.unsettle(Scope::site(state.at(state.at(*id).site).name));
            settleSites(draft);
            continue;
        }
        const auto gate = state.at(*id).gate();
        const bool overGate = gate && budgetOf(state, *gate, draft.now()).left() == 0;
        startOrSetAside(context, *id, overGate ? backlogDrainOf(state, Scope::gate(*gate)) : nullptr);
        settleSites(draft);
    }
}

void takeBack(Draft& draft, BuildId id) {
    const State& state = draft.state();
    Build build = state.at(id);
    forEachWindow(draft, build, [&](RollingWindow& window, Duration) { window.refund(*build.startedAt); });

    const bool removing = build.action != Action::Remove && state.queue(build.site).exclusive(Action::Remove);
    sweepAhead(draft, build.site, build.branch, build.action);
    auto rival = state.queue(build.site).waitingOn(build.branch, build.action);
    if (const RolloutTarget* target = rival ? targetOf(state, state.at(*rival)) : nullptr) {
        withdraw(draft, target->id); // Its rollout asks again once this build is out of the way.
        rival = state.queue(build.site).waitingOn(build.branch, build.action);
    }
    build.state = build.queuedAt ? BuildState::Queued : BuildState::Pending;
    build.startedAt.reset();
    // Before the restore, the database may have used that key.
    build.tag = build.epoch < state.epoch() ? 0 : build.tag;
    build.forced = false;
    build.allowance = DrainAllowance::None;
    build.publishing = std::min(build.publishing, Publishing::Later);
    build.comparedWith.clear();
    draft.put(build);

    if (build.action == Action::Teardown && state.queue(build.site).waitingOn(build.branch, Action::Deploy)) {
        finish(draft, id, BuildState::Cancelled, "Its branch is wanted again.");
        return;
    }
    if (const Control* pin = pinOf(state, state.at(build.site), build.branch);
        pin && build.action == Action::Deploy && !build.unwanted() &&
        pin->get<effect::Pin>().commit != build.commit) {
        draft.edit(id, [](Build& pinnedOut) { pinnedOut.displaced = true; });
        finish(draft, id, BuildState::Cancelled, "Its branch is pinned to another commit.");
        return;
    }
    // Where builds overlap, a newer one may have started meanwhile.
    if (!build.unwanted() && build.action == Action::Deploy &&
        state.overlapOf(state.at(build.site)) != Overlap::Parallel && hasNewerBuild(state, build)) {
        finish(draft, id, BuildState::Skipped, "A newer commit of its branch has been built instead.");
        return;
    }
    if (build.unwanted() || removing) {
        finish(draft, id, removing ? BuildState::Cancelled : build.stateOnceStopped(),
               removing ? "The site is being removed." : build.message.str());
        return;
    }
    draft.edit(id, [](Build& waiting) {
        waiting.stop = Stop::None;
        waiting.stopAt.reset();
        waiting.message.clear();
    });

    if (rival && build.standsIn) {
        draft.edit(*rival, [&](Build& waiting) {
            waiting.rebuildFor = waiting.rebuildFor ? waiting.rebuildFor : build.rebuildFor;
        });
        finish(draft, id, BuildState::Skipped,
               fmt::format("It did not begin, so {} chooses a commit again.", label(*rival)));
        return;
    }
    // A request that came meanwhile could not join a build in progress. Now the two become one, in the
    // older's place.
    if (rival) {
        const Build newer = state.at(std::max(id, *rival));
        const Build& older = draft.edit(std::min(id, *rival), [&](Build& waiting) {
            join(waiting, newer);
            waiting.requests += newer.requests;
            waiting.submitter = waiting.submitter == newer.submitter ? waiting.submitter : Id<Token>{};
            waiting.epoch = std::max(waiting.epoch, newer.epoch);
            waiting.frontInTeam = newer.frontAt > waiting.frontAt ? newer.frontInTeam : waiting.frontInTeam;
            waiting.frontAt = std::max(waiting.frontAt, newer.frontAt);
        });
        spareFromSweeps(draft, older.id);
        finish(draft, newer.id, BuildState::Skipped,
               fmt::format("Merged into {}, which builds the same commit.", label(older.id)));
    }
}

void skipUnchanged(Draft& draft, BuildId id) {
    const State& state = draft.state();
    const Build build = state.at(id);
    if (build.stop != Stop::None || build.comparedWith.empty()) {
        takeBack(draft, id);
        return;
    }
    if (const Environment* environment = environmentOf(state, build.site, build.branch);
        environment && environment->fate == Fate::Owed && serves(*environment, build)) {
        draft.edit(environment->id, [](Environment& skipped) { skipped.fate = Fate::Skipped; });
    }
    // It ends as one that never ran, so that it is no result of its environment's.
    draft.edit(id, [](Build& unrun) {
        unrun.state = BuildState::Pending;
        unrun.startedAt.reset();
    });
    finish(draft, id, BuildState::Skipped,
           fmt::format("None of the site's paths has changed since {}.", shortCommit(build.comparedWith)));
}

} // namespace headgate
