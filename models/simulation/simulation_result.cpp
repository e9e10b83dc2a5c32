#include "models/simulation/simulation_result.h"

#include <numeric>

namespace headgate {

Waits Waits::of(std::vector<Duration> waits) {
    if (waits.empty()) {
        return {};
    }
    const auto ranked = [&](std::ptrdiff_t percent) {
        const auto position = waits.begin() + (std::ssize(waits) * percent + 99) / 100 - 1;
        std::nth_element(waits.begin(), position, waits.end());
        return *position;
    };
    return {std::reduce(waits.begin(), waits.end()) / std::ssize(waits), ranked(50), ranked(95), ranked(100)};
}

void Curve::add(Time at, const Load& load) {
    constexpr std::size_t mostSpans = 800;
    const Point point{at, load.inProgress, load.waiting()};
    merge({point, point});
    while (spans_.size() > mostSpans) {
        step_ *= 2;
        for (const Span& span : std::exchange(spans_, {})) {
            merge(span);
        }
    }
}

void Curve::merge(const Span& span) {
    if (spans_.empty() || span.peak.at - spans_.back().peak.at >= step_) {
        spans_.push_back(span);
        return;
    }
    Span& open = spans_.back();
    open.peak.inProgress = std::max(open.peak.inProgress, span.peak.inProgress);
    open.peak.waiting = std::max(open.peak.waiting, span.peak.waiting);
    open.last = span.last;
}

std::vector<Curve::Point> Curve::points() const {
    std::vector<Point> points;
    for (const Span& span : spans_) {
        points.insert(points.end(), {span.peak, span.last});
    }
    return points;
}

int Curve::peakInProgress() const {
    return std::accumulate(spans_.begin(), spans_.end(), 0,
                           [](int most, const Span& span) { return std::max(most, span.peak.inProgress); });
}

int Curve::peakWaiting() const {
    return std::accumulate(spans_.begin(), spans_.end(), 0,
                           [](int most, const Span& span) { return std::max(most, span.peak.waiting); });
}

void SimulationResult::summarise(std::vector<std::pair<OfSite, std::vector<Duration>>> bySite) {
    std::ranges::stable_sort(bySite, std::greater(), [](const auto& entry) { return entry.first.requests; });
    std::vector<Duration> all;
    for (const auto& [site, served] : bySite) {
        all.insert(all.end(), served.begin(), served.end());
        requests += site.requests;
        sites.push_back({site.name, site.requests, Waits::of(served)});
    }
    if (!bySite.empty()) {
        othersWaits = Waits::of({all.begin() + std::ssize(bySite.front().second), all.end()});
    }
    unserved = requests - all.size();
    waits = Waits::of(std::move(all));
}

} // namespace headgate
