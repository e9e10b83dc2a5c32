#pragma once

#include "models/simulation/simulation_result.h"
#include "models/simulation/virtual_run.h"

namespace headgate {

// What will become of the builds that wait now, if no more are requested.

/// How long builds take, judged by each site's recent ones, and by everyone's for a site with too few.
class Durations {
public:
    /// What a forecast assumes while no build has ever finished.
    static constexpr Duration assumed = 5min;

    Durations() = default;
    /// Each site's, oldest first.
    explicit Durations(std::map<SiteId, std::vector<Duration>> recent);

    [[nodiscard]] bool known() const { return !all_.empty(); }

    /// How much longer a build that has run for `elapsed` takes, at a quantile from 0 to 1.
    [[nodiscard]] Duration remaining(SiteId site, double quantile, Duration elapsed = {}) const;

    /// If every build in progress has outlasted what is known, that says nothing any more. Then each is taken
    /// to be half done.
    [[nodiscard]] std::optional<Durations> overtakenBy(const State& state, Time now) const;

private:
    boost::unordered_flat_map<std::int64_t, std::vector<Duration>> bySite_;
    std::vector<Duration> all_;
};

struct StartRange {
    Time earliest;
    Time latest;
};

using Estimates = std::unordered_map<std::int64_t, StartRange>;

/// Only so many starts are looked ahead, which keeps the work small whatever the backlog.
constexpr std::size_t mostEstimated = 3000;

/// By build id. There is none for a build that time alone will not start, as behind a pause with no end, nor
/// while no build has ever finished.
Estimates estimateStarts(const State& state, Time now, const Durations& recent);

/// "2–4 min", "< 1 min".
std::string describe(const StartRange& range, Time now);

/// A forecast ends here, and what has not started by then counts as never starting.
constexpr Duration forecastHorizon = std::chrono::days(30);

/// Runs until nothing in `scope` waits; for the redeploy gate that includes the instances that are due.
/// `change`, if any, is applied first.
Result<SimulationResult> forecast(State state, Time now, const Durations& durations, const Scope& scope,
                                  const Command* change, const Cancelled& cancelled = {});

/// The forecast as things are, and the one with a change, made side by side.
Result<std::pair<SimulationResult, SimulationResult>>
compareForecasts(State state, Time now, const Durations& durations, const Scope& scope, const Command& change,
                 const Cancelled& cancelled = {});

/// The command that puts these values in force: for `span`, or lastingly, which ends any override in the way.
Command settingLimits(const State& state, const std::map<LimitKey, int>& limits, std::optional<Duration> span,
                      const std::string& reason);

/// One line on what a change does to the backlog that it concerns: "The backlog clears in 2 h, not 21 h."
/// Empty if there is nothing to say.
std::string describeEffect(State state, Time now, const Durations& recent, const Command& change,
                           const Cancelled& cancelled = {});

} // namespace headgate
