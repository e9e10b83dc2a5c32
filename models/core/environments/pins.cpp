#include "models/core/environments/pins.h"

#include "models/core/base/text.h"
#include "models/core/scheduling/intake.h"

namespace headgate {

void park(Draft& draft, BuildId id) {
    draft.edit(id, [](Build& build) {
        build.parked = true;
        build.state = BuildState::Pending;
        build.queuedAt.reset();
        build.frontAt.reset();
        build.forced = false;
    });
}

void unpark(Draft& draft, SiteId site, const std::string& branch) {
    const SiteQueue& queue = draft.state().queue(site);
    const auto parked = queue.parkedOn(branch);
    if (!parked) {
        return;
    }
    if (const auto pinned = queue.waitingOn(branch, Action::Deploy)) {
        finish(draft, *pinned, BuildState::Skipped,
               fmt::format("Its pin has gone, so {} builds instead.", label(*parked)));
    }
    draft.edit(*parked, [&](Build& build) {
        build.parked = false;
        // The build is now newer than the rollback that parked it.
        build.order = draft.state().nextId<Request>().value;
    });
}

} // namespace headgate
