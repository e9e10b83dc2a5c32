#include "models/core/insight/release_figures.h"

#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"

#include <ranges>

namespace headgate {

ReleaseFigures ReleaseFigures::of(const State& state, Time from, Time to) {
    ReleaseFigures figures;
    std::vector<Duration> recoveries;
    for (const auto& [id, environment] : state.all<Environment>()) {
        const Site* site = environment.liveSince() >= from ? state.find(environment.site) : nullptr;
        if (!site || environment.name != productionBranchOf(state, *site)) {
            continue;
        }
        std::optional<Time> badSince;
        for (const Deployment& deployment : environment.deployments | std::views::reverse) {
            const bool bad =
                deployment.verdict == CheckVerdict::Bad || isRejected(environment, deployment.commit);
            if (!bad && badSince) {
                recoveries.push_back(deployment.at - *badSince);
                badSince.reset();
            }
            if (deployment.at >= from && deployment.at <= to) {
                ++figures.releases;
                figures.bad += bad ? 1 : 0;
                badSince = bad && !badSince ? deployment.at : badSince;
            }
        }
    }
    if (!recoveries.empty()) {
        const auto middle = recoveries.begin() + std::ssize(recoveries) / 2;
        std::ranges::nth_element(recoveries, middle);
        figures.medianRecovery = *middle;
    }
    return figures;
}

} // namespace headgate
