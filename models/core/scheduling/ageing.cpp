#include "models/core/scheduling/ageing.h"

#include "models/core/scheduling/refusals.h"
#include "models/core/scheduling/slots.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

/// Keeps a cycle's work independent of the backlog, however high a gate's rate is set.
constexpr int mostAgeingPerGate = 200;

bool heldByCapacityAlone(const State& state, const Build& build, Time now) {
    const Site& site = state.at(build.site);
    return siteCap(state, site) > 0 && !state.queue(site.id).blockerOf(build) && !isWithheld(state, build) &&
           !restOf(state, site.id) && isUsable(state, site.backend, now) &&
           std::ranges::none_of(scopesOf(state, build),
                                [&](const Scope& scope) { return isHeld(state, scope, now); });
}

/// Returns how much of `room` is left for builds whose clocks have not started.
int reviewClocks(Draft& draft, Gate gate, int room) {
    const State& state = draft.state();
    for (const BuildId id : std::vector(state.ageing().begin(), state.ageing().end())) {
        Build build = state.at(id);
        if (build.gate() != gate) {
            continue;
        }
        if (room > 0 && heldByCapacityAlone(state, build, draft.now())) {
            --room;
            build.aged = build.aged || draft.now() - *build.heldSince >= ageAfter;
        } else if (!build.aged) {
            build.heldSince.reset();
        }
        draft.update(std::move(build));
    }
    return room;
}

void collectFresh(const State& state, const std::set<Contender>& offers, Gate gate, int room,
                  std::vector<BuildId>& fresh) {
    for (const Contender& offer : offers) {
        const SiteQueue& queue = state.queue(state.at(offer.id).site);
        for (const QueuePosition& place : queue.bulk(gate)) {
            if (std::ssize(fresh) >= room) {
                return;
            }
            if (isWithheld(state, state.at(place.id))) {
                break; // So are those behind it, as a rule, and there may be very many.
            }
            if (const Build& build = state.at(place.id); !build.heldSince && !queue.blockerOf(build)) {
                fresh.push_back(place.id);
            }
        }
    }
}

void startClocks(Draft& draft, Gate gate, int room) {
    const State& state = draft.state();
    std::vector<BuildId> fresh;
    for (const auto& [group, offers] : draft.readyIndex().groups()) {
        if (group.gate == gate && isUsable(state, group.backend, draft.now()) &&
            !isHeld(state, Scope::backend(group.backend), draft.now())) {
            collectFresh(state, offers.ready, gate, room, fresh);
            collectFresh(state, offers.siteFull, gate, room, fresh);
        }
    }
    for (const BuildId id : fresh) {
        draft.edit(id, [&](Build& build) { build.heldSince = draft.now(); });
    }
}

} // namespace

void ageBulkBuilds(Draft& draft) {
    const State& state = draft.state();
    for (const Gate gate : allOf<Gate>()) {
        if (state.load(gate).waiting() == 0) {
            continue;
        }
        const bool held =
            isHeld(state, Scope::all(), draft.now()) || isHeld(state, Scope::gate(gate), draft.now());
        const int budget = held ? 0 : std::min(budgetOf(state, gate, draft.now()).left(), mostAgeingPerGate);
        const int room = reviewClocks(draft, gate, budget);
        settleSites(draft);
        startClocks(draft, gate, room);
    }
}

} // namespace headgate
