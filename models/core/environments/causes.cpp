#include "models/core/environments/causes.h"

#include "models/core/environments/live.h"
#include "models/core/environments/shapes.h"

namespace headgate {

namespace {

/// Makes room by forgetting the stalest cause, by preference one by which nothing fails.
void makeRoomForCause(Draft& draft) {
    constexpr std::size_t mostKept = 500;
    const State& state = draft.state();
    std::vector<std::tuple<bool, bool, Time, Id<Cause>>> kept;
    for (const auto& [id, cause] : state.all<Cause>()) {
        if (const bool failing = state.releases().failingBy.contains(id); cause.live()) {
            kept.emplace_back(!cause.retry.by.empty() || (failing && cause.spread()), failing, cause.lastAt,
                              id);
        }
    }
    if (kept.size() >= mostKept) {
        draft.edit(std::get<Id<Cause>>(std::ranges::min(kept)), [](Cause& old) { old.forgotten = true; });
    }
}

/// A rollout and a halt have alerts of their own, so their builds do not count.
bool countsTowardsSpread(const State& state, const Build& failed) {
    const Site& site = state.at(failed.site);
    return traitsOf(failed.action).deploys && !traitsOf(failed.source).ofRollout &&
           failed.branch == productionBranchOf(state, site) &&
           !haltOf(state, site, failed.branch, failed.source);
}

void noteInBurst(Draft& draft, const Cause& cause, const Build& failed) {
    const bool lapsed = draft.now() - cause.burstAt > 1h;
    if (cause.spread() && (!lapsed || !failingInItsSpread(draft.state(), cause).empty())) {
        // Failures of one hour are looked through only once.
        draft.edit(cause.id,
                   [&](Cause& lasting) { lasting.burstAt = lapsed ? draft.now() : lasting.burstAt; });
        return;
    }
    draft.edit(cause.id, [&](Cause& bursting) {
        if (lapsed) {
            bursting.burstSites.clear();
            bursting.burstBuild = failed.id;
            bursting.burstAt = draft.now();
        }
        bursting.burstBuild = std::min(bursting.burstBuild, failed.id);
        if (std::ranges::count(bursting.burstSites, failed.site) == 0) {
            bursting.burstSites.push_back(failed.site);
        }
    });
}

} // namespace

const Cause* causeWithShape(const State& state, const std::string& shape) {
    for (const auto& [id, cause] : state.all<Cause>()) {
        if (cause.live() && cause.shape == shape) {
            return &cause;
        }
    }
    return nullptr;
}

const Cause& noteCause(Draft& draft, const Build& failed, bool wasFailing) {
    const State& state = draft.state();
    const std::string shape = shapeOf(state.at(failed.site).name, failed.message.str());
    const Cause* cause = causeWithShape(state, shape);
    if (!cause) {
        makeRoomForCause(draft);
        cause = &draft.put(Cause{.shape = shape, .firstAt = draft.now(), .lastAt = draft.now()});
    } else if (const Duration since = draft.now() - cause->lastAt; since >= 1h) {
        cause = &draft.edit(cause->id, [&](Cause& seen) {
            seen.firstAt = since > std::chrono::days(7) ? draft.now() : seen.firstAt;
            seen.lastAt = draft.now();
        });
    }
    const Id<Cause> id = cause->id;
    if (!wasFailing && countsTowardsSpread(state, failed)) {
        noteInBurst(draft, *cause, failed);
    }
    draft.edit(failed.id, [&](Build& build) { build.cause = id; });
    if (const Environment* environment = environmentOf(state, failed.site, failed.branch);
        environment && environment->failedBuild == failed.id) {
        draft.edit(environment->id, [&](Environment& failing) { failing.cause = id; });
    }
    return state.at(id);
}

std::vector<const Environment*> failingBy(const State& state, Id<Cause> cause) {
    std::vector<const Environment*> failing;
    if (const auto found = state.releases().failingBy.find(cause);
        found != state.releases().failingBy.end()) {
        for (const Id<Environment> id : found->second) {
            const Environment& environment = state.at(id);
            if (const Site* site = state.find(environment.site);
                site && !site->removed && environment.failing() && environment.wish != Wish::Gone) {
                failing.push_back(&environment);
            }
        }
    }
    return failing;
}

std::vector<const Environment*> failingInItsSpread(const State& state, const Cause& cause) {
    auto failing = cause.spread() ? failingBy(state, cause.id) : std::vector<const Environment*>();
    std::erase_if(failing, [&](const Environment* each) {
        return each->failedBuild < cause.burstBuild ||
               each->name != productionBranchOf(state, state.at(each->site));
    });
    return failing;
}

void noteRetryEnded(Draft& draft, const Build& build) {
    const auto& retried = draft.state().releases().beingRetried;
    const auto tried =
        std::ranges::find(retried, build.id, [&](Id<Cause> id) { return draft.state().at(id).retry.trial; });
    if (tried != retried.end()) {
        draft.edit(*tried, [&](Cause& cause) {
            cause.retry.trial.reset();
            if (build.state != BuildState::Success) {
                cause.retry = {};
                cause.failedTrial = build.id;
            }
        });
    }
}

} // namespace headgate
