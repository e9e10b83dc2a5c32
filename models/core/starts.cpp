#include "models/core/starts.h"

#include "models/core/instances.h"
#include "models/core/intake.h"
#include "models/core/limits.h"
#include "models/core/slots.h"
#include "models/core/text.h"

namespace headgate {
namespace {

bool isOpen(const State& state, const Stream& stream, Time now) {
    const Scope backend = Scope::backend(stream.backend);
    if (!isUsable(state, stream.backend, now) || isHeld(state, backend, now) ||
        state.load(backend).inProgress >= limitOf(state, LimitKey::backendCap(stream.backend)).value) {
        return false;
    }
    return !stream.gate ||
           (!isHeld(state, Scope::gate(*stream.gate), now) && budgetOf(state, *stream.gate, now).left() > 0 &&
            bulkInProgress(state) < bulkCap(state));
}

/// Turns order the builds of the pre-warm gate, and mean nothing against those of another.
bool goesBefore(const Offer& a, const Offer& b, bool sameGate) {
    return sameGate ? a < b
                    : std::tie(a.tier, a.siteInProgress, a.since, a.id) <
                          std::tie(b.tier, b.siteInProgress, b.since, b.id);
}

std::optional<BuildId> nextToStart(Draft& draft) {
    const State& state = draft.state();
    if (state.load().inProgress >= globalCap(state) || isHeld(state, Scope::all(), draft.now())) {
        return std::nullopt;
    }
    const Offer* best = nullptr;
    std::optional<Gate> bestGate;
    for (const auto& [stream, offers] : draft.lineup().streams()) {
        if (!offers.ready.empty() &&
            (!best || goesBefore(*offers.ready.begin(), *best, stream.gate == bestGate)) &&
            isOpen(state, stream, draft.now())) {
            best = &*offers.ready.begin();
            bestGate = stream.gate;
        }
    }
    return best ? std::optional(best->id) : std::nullopt;
}

/// Applies `change` to each rolling window that counts this build's start.
template <class Change>
void forEachWindow(Draft& draft, const Build& build, Change change) {
    const State& state = draft.state();
    if (const auto gate = build.gate(); gate && gate != Gate::Prewarm) {
        GateUse use = useOf(state, *gate);
        change(use.window, gateWindow);
        draft.update(std::move(use));
    }
    if (state.all<Control>().empty()) {
        return;
    }
    for (const Scope& scope : scopesOf(state, build)) {
        for (const Control* control : state.controlsOn(scope)) {
            if (control->kind == ControlKind::Ramp) {
                draft.edit(control->id, [&](Control& ramp) { change(ramp.window, rampWindow); });
            }
        }
    }
}

void start(Draft& draft, BuildId id) {
    const State& state = draft.state();
    const Build& started = draft.edit(id, [&](Build& build) {
        build.state = BuildState::Tasked;
        build.startedAt = draft.now();
        ++build.attempt;
        build.term = state.lease.term;
        build.node = state.lease.holder.node;
        build.backend = state.at(build.site).backend;
    });
    forEachWindow(draft, started,
                  [&](Window& window, Duration length) { window.record(draft.now(), length); });
    noteStarted(draft, started);

    // A back end that has been refusing gets one build as a probe, not the whole backlog.
    if (const Backend* backend = state.backendNamed(started.backend); backend->refusals > 0) {
        draft.edit(backend->id, [&](Backend& probed) { probed.retryAt = draft.now() + 1min; });
    }
}

void startForced(Draft& draft) {
    const State& state = draft.state();
    for (const BuildId id : std::vector(state.forced().begin(), state.forced().end())) {
        const Build& build = state.at(id);
        if (!state.lane(build.site).blockerOf(build) &&
            isUsable(state, state.at(build.site).backend, draft.now())) {
            start(draft, id);
        }
    }
}

} // namespace

void startBuilds(Draft& draft) {
    startForced(draft);
    settleSites(draft);
    while (const auto id = nextToStart(draft)) {
        start(draft, *id);
        settleSites(draft);
    }
}

void takeBack(Draft& draft, BuildId id) {
    const State& state = draft.state();
    Build build = state.at(id);
    forEachWindow(draft, build, [&](Window& window, Duration) { window.refund(*build.startedAt); });

    const bool removing = build.action != Action::Remove && state.lane(build.site).exclusive(Action::Remove);
    const auto rival = state.lane(build.site).waitingOn(build.branch, build.action);
    build.state = build.queuedAt ? BuildState::Queued : BuildState::Pending;
    build.startedAt.reset();
    build.forced = false;
    draft.put(build);

    if (build.stop == Stop::Cancel || removing) {
        finish(draft, id, BuildState::Cancelled, removing ? "The site is being removed." : build.message);
        return;
    }
    draft.edit(id, [](Build& waiting) {
        waiting.stop = Stop::None;
        waiting.message.clear();
    });

    // A request that came meanwhile could not join a build in progress. Now the two become one, in the
    // older's place.
    if (rival) {
        const Build newer = state.at(std::max(id, *rival));
        const Build& older = draft.edit(std::min(id, *rival), [&](Build& waiting) {
            join(waiting, newer.commit, newer.source);
            waiting.requests += newer.requests;
            waiting.frontAt = std::max(waiting.frontAt, newer.frontAt);
        });
        finish(draft, newer.id, BuildState::Skipped,
               fmt::format("Merged into {}, which builds the same commit.", label(older.id)));
    }
}

} // namespace headgate
