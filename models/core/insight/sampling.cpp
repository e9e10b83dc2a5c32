#include "models/core/insight/sampling.h"

#include "models/core/insight/views.h"
#include "models/core/state/limits.h"

namespace headgate {

void takeSamples(Draft& draft) {
    const State& state = draft.state();
    std::map<std::optional<SiteId>, const Sample*> latest{{std::nullopt, nullptr}};
    for (const auto& [id, sample] : state.all<Sample>()) {
        latest[sample.site] = &sample;
    }
    for (const auto& [site, queue] : state.queues()) {
        latest.try_emplace(site);
    }
    for (const auto& [site, last] : latest) {
        if (site && !state.find(*site)) { // The site has been removed.
            draft.edit(last->id, [](Sample& closed) { closed.open = false; });
            continue;
        }
        const Load load = site ? state.load(*site) : state.load();
        const int cap = site ? siteCap(state, state.at(*site)) : globalCap(state);
        const Build* oldest = site ? oldestWaiting(state, *site) : oldestWaiting(state);
        const int wait = oldest ? static_cast<int>((draft.now() - oldest->requestedAt) / 1s) : 0;
        // A wait grows by itself. That alone earns a sample only for all sites together, and once a minute.
        if (last && last->cap == cap && (site || std::abs(wait - last->waitSeconds) < 60) &&
            Load{last->pending, last->queued, last->inProgress} == load) {
            continue;
        }
        if (last) {
            draft.edit(last->id, [](Sample& closed) { closed.open = false; });
        }
        draft.put(Sample{.at = draft.now(),
                         .site = site,
                         .inProgress = load.inProgress,
                         .queued = load.queued,
                         .pending = load.pending,
                         .cap = cap,
                         .waitSeconds = wait,
                         .open = !site || load != Load{}});
    }
}

} // namespace headgate
