#pragma once

#include "models/core/records/rows.h"

#include <mutex>

namespace prometheus {
struct ClientMetric;
struct MetricFamily;
} // namespace prometheus

namespace headgate::ops {

/// Counts the builds and verdicts that a process has seen end since it started. Any thread may call it.
class Tallies {
public:
    void note(const Changes& changes);

    [[nodiscard]] std::vector<prometheus::MetricFamily> families() const;

private:
    /// These are the upper bounds of the buckets, in seconds.
    static constexpr std::array<double, 12> bounds{1, 5, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600, 14400};

    struct Histogram {
        std::array<std::uint64_t, bounds.size() + 1> counts{};
        double sum = 0;

        void add(Duration span);
        [[nodiscard]] prometheus::ClientMetric metric(const char* work) const;
    };

    mutable std::mutex mutex_;
    std::array<std::uint64_t, allOf<BuildState>().size()> builds_{};
    std::array<std::uint64_t, allOf<CheckVerdict>().size()> verdicts_{};
    std::array<Histogram, 2> waits_; ///< Those of interactive builds come first, and then those of bulk work.
    std::array<Histogram, 2> durations_;
};

} // namespace headgate::ops
