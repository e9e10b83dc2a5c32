#pragma once

#include "models/core/state/state.h"

namespace headgate {

struct Waits {
    Duration mean{};
    Duration p50{};
    Duration p95{};
    Duration max{};

    /// Percentiles are by nearest rank.
    static Waits of(std::vector<Duration> waits);
};

/// The load of a run over time, in a bounded number of points that keep its peaks.
class Curve {
public:
    struct Point {
        Time at;
        int inProgress = 0;
        int waiting = 0;
    };

    void add(Time at, const Load& load);

    /// Each holds until the next.
    [[nodiscard]] std::vector<Point> points() const;
    [[nodiscard]] int peakInProgress() const;
    [[nodiscard]] int peakWaiting() const;

private:
    struct Span {
        Point peak;
        Point last;
    };

    void merge(const Span& span);

    std::vector<Span> spans_;
    Duration step_ = 1s;
};

/// What came of a simulated run. A wait is that of a request, until the build that serves it starts.
struct SimulationResult {
    struct OfSite {
        std::string name;
        std::size_t requests = 0;
        Waits waits;
    };

    Time from;
    std::size_t requests = 0;
    std::size_t builds = 0;
    std::size_t unserved = 0; ///< Requests that never started, which `waits` leaves out.
    Waits waits;
    std::vector<OfSite> sites; ///< The most requests first.
    Waits othersWaits;         ///< Without the first of `sites`.
    /// Of a replay that has both kinds of work, each apart.
    std::optional<Waits> peoplesWaits;
    std::optional<Waits> bulkWaits;
    /// Of a replay: from a request until it or a newer commit is published, and without the first of `sites`.
    std::optional<Waits> toLive;
    std::optional<Waits> othersToLive;
    std::size_t stalePublishes = 0; ///< Builds that published after a newer commit of their branch had.
    std::optional<Time> clearsAt;   ///< The last start; none if something never starts.
    Curve curve;

    /// Fills in the waits from those of each site's served requests.
    void summarise(std::vector<std::pair<OfSite, std::vector<Duration>>> bySite);
};

} // namespace headgate
