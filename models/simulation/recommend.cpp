#include "models/core/base/text.h"
#include "models/core/state/limits.h"
#include "models/simulation/replay.h"

namespace headgate {

namespace {

using Trial = Recommendation::Trial;

Trial tryOut(const Trace& trace, Policy policy, Trial trial, const Cancelled& cancelled) {
    policy.fifo = false;
    policy.limits[{LimitKind::SiteCap}] = trial.siteCap;
    policy.limits[{LimitKind::KeepFree}] = trial.keepFree.value_or(unlimited);
    policy.overlap = trial.overlap ? trial.overlap : policy.overlap;
    if (trial.teamCap) {
        policy.limits[{LimitKind::TeamCap}] = *trial.teamCap;
    }
    const Replay run = replay(trace, policy, cancelled);
    trial.simulated = run.withBulkApart();
    trial.siteMean = {};
    for (const SimulationResult::OfSite& site : trial.simulated.sites) {
        trial.siteMean += site.waits.mean;
    }
    trial.siteMean /= std::max<std::ptrdiff_t>(1, std::ssize(trial.simulated.sites));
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
            result.trials.push_back(tryOut(trace, policy, {cap, keepFree}, cancelled));
        }
    }

    const auto score = [&](const Recommendation::Trial& trial) {
        return trial.siteCap < capacity || capacity == 1 ? trial.siteMean : Duration::max();
    };
    const Duration best = score(*std::ranges::min_element(result.trials, {}, score));
    const auto chosen = std::ranges::find_if(
        result.trials, [&](const auto& trial) { return score(trial) <= best + best / 10 + 1s; });
    result.suggested = static_cast<std::size_t>(chosen - result.trials.begin());

    const auto alsoTry = [&](const Trial& changed, bool maySuggest) {
        const Duration mean = result.trials.emplace_back(tryOut(trace, policy, changed, cancelled)).siteMean;
        if (maySuggest && mean + mean / 10 + 1s < result.trials[result.suggested].siteMean) {
            result.suggested = result.trials.size() - 1;
        }
    };
    if (!policy.overlap) {
        // Cancelling a build that publishes as it goes is not safe everywhere, so `replace` is only shown.
        for (const Overlap overlap : {Overlap::Replace, Overlap::Ordered}) {
            Trial changed = result.trials[result.suggested];
            changed.overlap = overlap;
            alsoTry(changed, overlap == Overlap::Ordered);
        }
    }
    Trial capped = result.trials[result.suggested];
    for (const int teamCap : std::set{capacity / 2, capacity * 4 / 5}) {
        if (capped.teamCap = teamCap; teamCap >= capped.siteCap) {
            alsoTry(capped, true);
        }
    }

    const auto inForce = [&](LimitKind kind) {
        return policy.limits.contains({kind}) ? policy.limits.at({kind}) : limitOf(State(), {kind}).value;
    };
    const int keepFree = inForce(LimitKind::KeepFree);
    const Trial today =
        tryOut(trace, policy,
               {inForce(LimitKind::SiteCap), keepFree == unlimited ? std::nullopt : std::optional(keepFree)},
               cancelled);
    const Duration gained = result.trials[result.suggested].siteMean;
    result.changeHelps = today.simulated.unserved > 0 || today.siteCap >= capacity ||
                         gained + gained / 10 + 1s < today.siteMean;
    if (!result.changeHelps) {
        const auto same = std::ranges::find_if(result.trials, [&](const Trial& trial) {
            return trial.siteCap == today.siteCap && trial.keepFree == today.keepFree;
        });
        result.suggested = static_cast<std::size_t>(same - result.trials.begin());
        if (same == result.trials.end()) {
            result.trials.push_back(today);
        }
    }
    return result;
}

BuildersNeeded buildersFor(const Trace& trace, const Policy& policy, Duration p95,
                           const Cancelled& cancelled) {
    std::map<int, SimulationResult> runs;
    const auto runWith = [&](int builders) -> const SimulationResult& {
        if (Policy changed = policy; !runs.contains(builders)) {
            changed.limits[{LimitKind::GlobalCap}] = builders;
            Replay run = replay(trace, changed, cancelled);
            run.waits =
                run.interactiveWaits; // Bulk work waits for its gate, however many builders there are.
            runs[builders] = run.withBulkApart();
        }
        return runs.at(builders);
    };
    const int most = rangeOf(LimitKind::GlobalCap).second;
    const auto fewest = [&](Waits SimulationResult::* waits) -> std::optional<int> {
        const auto tooFew = [&](int builders) {
            return (runWith(builders).*waits).p95 > p95 ||
                   runWith(builders).unserved > runWith(most).unserved;
        };
        if (tooFew(most)) {
            return std::nullopt;
        }
        int failing = 0;
        int enough = 1;
        while (tooFew(enough)) {
            failing = std::exchange(enough, std::min(2 * enough, most));
        }
        while (enough - failing > 1) {
            const int middle = (failing + enough) / 2;
            (tooFew(middle) ? failing : enough) = middle;
        }
        return enough;
    };
    return {p95, fewest(&SimulationResult::waits), fewest(&SimulationResult::othersWaits)};
}

std::string describe(const BuildersNeeded& needed) {
    const auto builders = [](int count) { return counted(static_cast<std::size_t>(count), "builder"); };
    std::string text = needed.forAll ? fmt::format("A p95 wait of {} needs {}, bulk work aside.",
                                                   describe(needed.p95), builders(*needed.forAll))
                                     : fmt::format("No number of builders gives a p95 wait of {}: builds "
                                                   "wait for their site's cap or their branch.",
                                                   describe(needed.p95));
    if (needed.withoutBusiestSite && needed.withoutBusiestSite != needed.forAll) {
        text +=
            fmt::format(" All but the busiest site get it with {}.", builders(*needed.withoutBusiestSite));
    }
    return text;
}

} // namespace headgate
