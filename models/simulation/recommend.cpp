#include "models/core/state/limits.h"
#include "models/simulation/replay.h"

namespace headgate {

namespace {

Recommendation::Trial tryOut(const Trace& trace, Policy policy, int cap, std::optional<int> keepFree,
                             const Cancelled& cancelled) {
    policy.fifo = false;
    policy.limits[{LimitKind::SiteCap}] = cap;
    policy.limits[{LimitKind::KeepFree}] = keepFree.value_or(unlimited);
    const Replay run = replay(trace, policy, cancelled);
    Recommendation::Trial trial{cap, keepFree, static_cast<const SimulationResult&>(run)};
    for (const SimulationResult::OfSite& site : run.sites) {
        trial.siteMean += site.waits.mean;
    }
    trial.siteMean /= std::max<std::ptrdiff_t>(1, std::ssize(run.sites));
    return trial;
}

} // namespace

Recommendation recommend(const Trace& trace, const Policy& policy, const Cancelled& cancelled) {
    const auto given = policy.limits.find({LimitKind::GlobalCap});
    const int capacity = std::max(1, given == policy.limits.end() ? globalCap(State()) : given->second);

    // The plainest first: no lending before lending, and a low cap before a high one.
    Recommendation result;
    for (const std::optional<int> keepFree :
         {std::optional<int>(), std::optional(std::max(1, capacity / 5))}) {
        for (int cap = 1; cap < capacity || (cap == capacity && !keepFree);
             cap = std::max(cap + 1, std::min(cap * 3 / 2, capacity))) {
            result.trials.push_back(tryOut(trace, policy, cap, keepFree, cancelled));
        }
    }

    const auto score = [&](const Recommendation::Trial& trial) {
        return trial.siteCap < capacity || capacity == 1 ? trial.siteMean : Duration::max();
    };
    const Duration best = score(*std::ranges::min_element(result.trials, {}, score));
    const auto chosen = std::ranges::find_if(
        result.trials, [&](const auto& trial) { return score(trial) <= best + best / 10 + 1s; });
    result.suggested = static_cast<std::size_t>(chosen - result.trials.begin());
    return result;
}

} // namespace headgate
