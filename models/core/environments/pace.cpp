#include "models/core/environments/pace.h"

#include "models/core/environments/live.h"

namespace headgate {

void notePace(Draft& draft, const Build& deploy) {
    constexpr std::size_t longestRun = 10;
    const State& state = draft.state();
    const Environment* environment = environmentOf(state, deploy.site, deploy.branch);
    if (!environment || !environment->usualTime || deploy.republishes()) {
        return;
    }
    const auto usual = static_cast<int>(std::min<Duration>(*environment->usualTime, 24h * 20).count());
    const bool slow = wasSlow(draft.edit(deploy.id, [&](Build& timed) { timed.usualMs = usual; }));
    const Backend* backend = state.backendNamed(deploy.backend);
    if (!backend || (!slow && backend->slowRun.empty())) {
        return;
    }
    draft.edit(backend->id, [&](Backend& paced) {
        std::vector<SiteId>& run = paced.slowRun;
        if (draft.now() - paced.slowAt > 1h) {
            run.clear();
        }
        paced.slowAt = slow ? draft.now() : paced.slowAt;
        run.push_back(slow ? deploy.site : SiteId{});
        run.erase(run.begin(), std::find_if(run.begin() + (run.size() > longestRun ? 1 : 0), run.end(),
                                            [](SiteId site) { return site != SiteId{}; }));
    });
}

} // namespace headgate
