#include "tests/support/estimate_score.h"

namespace headgate {

EstimateScore::EstimateScore(const Trace& trace) {
    const Replay truth = replay(trace, {});
    std::vector<const Replay::Start*> byEnd;
    std::map<BuildId, Time> starts;
    for (const Replay::Start& start : truth.starts) {
        byEnd.push_back(&start);
        starts[start.build] = start.at;
    }
    const auto endOf = [&](const Replay::Start* start) {
        return start->at + trace.items()[start->item].duration;
    };
    std::ranges::sort(byEnd, {}, endOf);

    std::map<SiteId, std::vector<Duration>> known;
    auto ended = byEnd.begin();
    replay(trace, {}, {}, [&](State& state, Time now, std::size_t item, BuildId id) {
        for (; ended != byEnd.end() && endOf(*ended) <= now; ++ended) {
            const Trace::Item& past = trace.items()[(*ended)->item];
            known[{static_cast<std::int64_t>(past.site) + 1}].push_back(past.duration);
        }
        if (!state.at(id).waiting() || state.at(id).requests > 1) {
            return;
        }
        const Estimates estimates = estimateStarts(state, now, Durations(known));
        const auto range = estimates.find(id.value);
        const bool busiest = trace.sites()[trace.items()[item].site] == truth.sites.front().name;
        for (Tally* tally : busiest ? std::vector{&all} : std::vector{&all, &withoutBusiest}) {
            ++tally->waited;
            tally->waits.push_back(starts.at(id) - now);
            if (range != estimates.end()) {
                tally->within +=
                    int{starts.at(id) >= range->second.earliest && starts.at(id) <= range->second.latest};
                tally->widths.push_back(range->second.latest - range->second.earliest);
            }
        }
    });
}

} // namespace headgate
