#include "models/core/scheduling/refusals.h"

#include "models/core/base/text.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/protection.h"
#include "models/core/scheduling/starts.h"
#include "models/core/state/limits.h"

namespace headgate {

namespace {

constexpr int sitesThatBlameThePlatform = 3;
constexpr int mostFailedInARow = 5;
constexpr int timesSingledOut = 2;

Duration restAfter(int rounds) {
    return backOff(rounds, 1s, 1min);
}

/// Gives a back end a rest. Each round of refusals with `newEvidence` doubles its length.
void restBackend(Draft& draft, const Build& build, const Report& report, bool newEvidence = true) {
    Backend backend = *draft.state().backendNamed(build.backend);
    // Hand-offs that were already under way when the first was refused belong to the same round.
    if (!backend.refusedAt || *build.startedAt > *backend.refusedAt ||
        (report.kind == Report::Kind::InDoubt && draft.now() - *backend.refusedAt >= 1s)) {
        backend.refusals += newEvidence ? 1 : 0;
        backend.refusedAt = draft.now();
        backend.retryAt = draft.now() + restAfter(backend.refusals);
    }
    if (report.retryAfter) {
        backend.retryAt = std::max(backend.retryAt,
                                   std::optional(draft.now() + std::min<Duration>(*report.retryAfter, 1h)));
    }
    backend.lastRefusal = plainLine(report.message);
    draft.update(std::move(backend));
}

SiteRefusal refusalOfSite(const Draft& draft, const Build& build) {
    const SiteRefusal* stored = draft.state().find(SiteRefusal::idOf(build.site));
    return stored && stored->live() && stored->backend == build.backend
               ? *stored
               : SiteRefusal{.id = SiteRefusal::idOf(build.site), .backend = build.backend};
}

void failRefused(Draft& draft, const Build& build, const Report& report) {
    if (report.nameTaken && draft.state().find(Instance::idOf(build.site))) {
        draft.edit(Instance::idOf(build.site), [](Instance& instance) { instance.foreign = true; });
    }
    if (const Backend& backend = *draft.state().backendNamed(build.backend); backend.refusals > 0) {
        // This build was the probe, but its refusal says nothing of the platform. So the next
        // probe may go at once.
        draft.edit(backend.id, [&](Backend& probed) { probed.retryAt = draft.now(); });
    }
    const bool cancelled = build.unwanted();
    finish(draft, build.id, cancelled ? build.stateOnceStopped() : BuildState::Error,
           cancelled ? std::string(build.message) : report.message);
}

/// Gives the build's site a rest, which doubles with each round. Returns whether this is the first.
bool restSite(Draft& draft, const Build& build, const Report& report) {
    SiteRefusal refusal = refusalOfSite(draft, build);
    const bool first = refusal.rounds == 0;
    if (!refusal.retryAt) {
        refusal.retryAt = draft.now() + restAfter(++refusal.rounds);
    }
    refusal.at = draft.now();
    refusal.words = plainLine(report.message);
    // What one site lacks is no evidence against its back end.
    refusal.othersAccepted = refusal.othersAccepted || report.kind == Report::Kind::Postponed;
    draft.put(std::move(refusal));
    return first;
}

void noteUnclearRefusal(Draft& draft, const Build& build, const Report& report) {
    const State& state = draft.state();
    const bool platformInTrouble = state.backendNamed(build.backend)->refusals > 0;
    if (build.singledOut >= timesSingledOut && !platformInTrouble) {
        failRefused(draft, build, report);
        return;
    }
    const bool newSite = restSite(draft, build, report);
    const auto refusedSites = std::ranges::count_if(state.all<SiteRefusal>(), [&](const auto& entry) {
        const SiteRefusal& other = entry.second;
        return other.live() && other.backend == build.backend && other.rounds > 0 && !other.othersAccepted;
    });
    if (platformInTrouble || (newSite && refusedSites >= sitesThatBlameThePlatform)) {
        restBackend(draft, build, report, newSite);
    }
    draft.edit(build.id, [&](Build& refused) { refused.refusedAt = draft.now(); });
    takeBack(draft, build.id);
}

void reconsiderSites(Draft& draft, const Build& accepted, bool outageIsOver) {
    for (auto [id, refusal] : draft.state().all<SiteRefusal>()) {
        if (refusal.backend != accepted.backend) {
            continue;
        }
        refusal.over = refusal.over || refusal.site() == accepted.site || refusal.rounds == 0;
        if (outageIsOver && !refusal.othersAccepted) {
            refusal.retryAt.reset();
            refusal.rounds = std::min(refusal.rounds, 1);
        }
        refusal.othersAccepted = true;
        draft.update(std::move(refusal));
    }
}

} // namespace

void noteRefusal(const Context& context, const Build& build, const Report& report) {
    Draft& draft = context.draft;
    const Backend& backend = *context.state().backendNamed(build.backend);
    if (report.kind == Report::Kind::Postponed) {
        restSite(draft, build, report);
        takeBack(draft, build.id);
        return;
    }
    if (report.kind == Report::Kind::BuildRefused &&
        (!report.unclear || backend.failedInARow < mostFailedInARow)) {
        draft.edit(backend.id, [&](Backend& counted) { counted.failedInARow += report.unclear ? 1 : 0; });
        failRefused(draft, build, report);
        return;
    }
    if (report.unclear && report.kind != Report::Kind::InDoubt) {
        noteUnclearRefusal(draft, build, report);
        return;
    }
    restBackend(draft, build, report);
    noteStrain(context, build, report.message);
    if (report.kind == Report::Kind::PlatformTrouble) {
        SiteRefusal refusal = refusalOfSite(draft, build);
        refusal.at = draft.now();
        draft.put(std::move(refusal));
        takeBack(draft, build.id);
    }
}

void noteAcceptance(Draft& draft, const Build& build) {
    const State& state = draft.state();
    const Backend& backend = *state.backendNamed(build.backend);
    reconsiderSites(draft, build, backend.refusals > 0);
    for (const BuildId id : std::vector(state.refused().begin(), state.refused().end())) {
        if (const Build& refused = state.at(id);
            refused.backend == build.backend && refused.refusedAt <= build.startedAt) {
            draft.edit(id, [](Build& other) {
                other.refusedAt.reset();
                ++other.singledOut;
            });
        }
    }
    if (backend.refusedAt || backend.failedInARow > 0) {
        draft.edit(backend.id, [](Backend& recovered) {
            recovered.refusals = 0;
            recovered.failedInARow = 0;
            recovered.lastRefusal.clear();
            recovered.refusedAt.reset();
            recovered.retryAt.reset();
        });
    }
}

void reviewSiteRefusals(Draft& draft) {
    const State& state = draft.state();
    for (auto [id, refusal] : state.all<SiteRefusal>()) {
        refusal.over = refusal.over || state.queue(refusal.site()).empty() ||
                       state.at(refusal.site()).backend != refusal.backend;
        if (refusal.retryAt <= draft.now()) {
            refusal.retryAt.reset();
        }
        draft.update(std::move(refusal));
    }
}

const SiteRefusal* restOf(const State& state, SiteId site) {
    const SiteRefusal* refusal = state.find(SiteRefusal::idOf(site));
    return refusal && refusal->live() && refusal->retryAt ? refusal : nullptr;
}

} // namespace headgate
