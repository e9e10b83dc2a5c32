#include "app/operations/tallies.h"

#include <prometheus/metric_family.h>

#include <limits>

namespace headgate::ops {

void Tallies::Histogram::add(Duration span) {
    const double seconds = std::max(0.0, std::chrono::duration<double>(span).count());
    ++counts.at(static_cast<std::size_t>(std::ranges::lower_bound(bounds, seconds) - bounds.begin()));
    sum += seconds;
}

prometheus::ClientMetric Tallies::Histogram::metric(const char* work) const {
    prometheus::ClientMetric made{.label = {{"work", work}}};
    made.histogram.sample_sum = sum;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        made.histogram.sample_count += counts.at(i);
        made.histogram.bucket.push_back(
            {made.histogram.sample_count,
             i < bounds.size() ? bounds.at(i) : std::numeric_limits<double>::infinity()});
    }
    return made;
}

void Tallies::note(const Changes& changes) {
    const std::scoped_lock lock(mutex_);
    for (const Build& build : changes.of<Build>()) {
        builds_.at(static_cast<std::size_t>(build.state)) += build.finishedAt ? 1 : 0;
        if (build.finishedAt && build.startedAt) {
            waits_.at(build.gate() ? 1 : 0).add(*build.startedAt - build.requestedAt);
            durations_.at(build.gate() ? 1 : 0).add(*build.finishedAt - *build.startedAt);
        }
    }
    for (const Assessment& assessment : changes.of<Assessment>()) {
        verdicts_.at(static_cast<std::size_t>(assessment.verdict)) += assessment.endedAt ? 1 : 0;
    }
}

std::vector<prometheus::MetricFamily> Tallies::families() const {
    using prometheus::MetricType;
    const std::scoped_lock lock(mutex_);
    prometheus::MetricFamily builds{"headgate_builds_ended_total",
                                    "Builds that have ended since this process started.",
                                    MetricType::Counter};
    for (const BuildState state :
         {BuildState::Success, BuildState::Error, BuildState::Cancelled, BuildState::Skipped}) {
        builds.metric.push_back(
            {.label = {{"state", std::string(nameOf(state))}},
             .counter = {static_cast<double>(builds_.at(static_cast<std::size_t>(state)))}});
    }
    prometheus::MetricFamily verdicts{"headgate_verdicts_total", "Final verdicts since this process started.",
                                      MetricType::Counter};
    for (const CheckVerdict verdict : {CheckVerdict::Good, CheckVerdict::Bad, CheckVerdict::Unknown}) {
        verdicts.metric.push_back(
            {.label = {{"verdict", std::string(nameOf(verdict))}},
             .counter = {static_cast<double>(verdicts_.at(static_cast<std::size_t>(verdict)))}});
    }
    return {builds,
            verdicts,
            {"headgate_build_wait_seconds",
             "From a build's request to its start.",
             MetricType::Histogram,
             {waits_[0].metric("interactive"), waits_[1].metric("bulk")}},
            {"headgate_build_duration_seconds",
             "From a build's start to its end.",
             MetricType::Histogram,
             {durations_[0].metric("interactive"), durations_[1].metric("bulk")}}};
}

} // namespace headgate::ops
