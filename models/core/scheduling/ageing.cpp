#include "models/core/scheduling/ageing.h"

#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/slots.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

/// Keeps a cycle's work independent of the backlog, however high a gate's rate is set.
constexpr int mostAgeingPerGate = 200;

bool heldByCapacityAlone(const Subject& subject) {
    return !firstBlocking(subject, [](const Constraint& c) { return c.nature != Nature::Room; });
}

/// Reviews the ageing clocks that already run at a gate. Returns how much of `room` is left for other builds.
int reviewClocks(Draft& draft, Gate gate, int room) {
    const State& state = draft.state();
    for (const BuildId id : std::vector(state.ageing().begin(), state.ageing().end())) {
        Build build = state.at(id);
        if (build.gate() != gate) {
            continue;
        }
        if (room > 0 && heldByCapacityAlone(Subject::of(state, build, draft.now()))) {
            --room;
            build.aged = build.aged || draft.now() - *build.heldSince >= ageAfter;
        } else if (!build.aged) {
            build.heldSince.reset();
        }
        draft.update(std::move(build));
    }
    return room;
}

void collectFresh(const State& state, const ContenderLine& offers, Gate gate, int room, Time now,
                  std::vector<BuildId>& fresh) {
    offers.forEach([&](const Contender& offer) {
        for (const QueuePosition& place : state.queue(state.at(offer.id).site).bulk(gate)) {
            const Build& build = state.at(place.id);
            // Builds that cannot start sort last, and there may be very many.
            if (std::ssize(fresh) >= room ||
                (!build.heldSince && !heldByCapacityAlone(Subject::of(state, build, now)))) {
                break;
            }
            if (!build.heldSince) {
                fresh.push_back(place.id);
            }
        }
        return std::ssize(fresh) < room;
    });
}

void startClocks(Draft& draft, Gate gate, int room) {
    const State& state = draft.state();
    std::vector<BuildId> fresh;
    for (const auto& [group, offers] : draft.readyIndex().groups()) {
        if (group.gate == gate && !group.republishes &&
            heldByCapacityAlone({state, draft.now(), group.backend, gate})) {
            collectFresh(state, offers.ready, gate, room, draft.now(), fresh);
            collectFresh(state, offers.siteFull, gate, room, draft.now(), fresh);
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
        const int budget = std::min(budgetOf(state, gate, draft.now()).left(), mostAgeingPerGate);
        const int room = reviewClocks(draft, gate, budget);
        settleSites(draft);
        startClocks(draft, gate, room);
    }
}

} // namespace headgate
