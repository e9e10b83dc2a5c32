#include "models/core/scheduling/backend_health.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/refusals.h"
#include "models/core/scheduling/slots.h"
#include "models/simulation/forecast.h"

#include <cmath>

namespace headgate {

namespace {

constexpr std::size_t fewestOfASite = 3;
constexpr std::size_t mostOfASite = 30;

/// The run assumes that the next try succeeds, and nobody knows when a platform will take builds again.
bool awaitsRecovery(const State& state, const Build& build, Time now) {
    return healthOf(state, state.at(build.site).backend, now).condition <=
               BackendHealth::Condition::Refusing ||
           restOf(state, build.site);
}

/// When the next builds start, if every build takes the given quantile of its site's durations.
std::unordered_map<std::int64_t, Time> startsAt(State state, Time now, const Durations& durations,
                                                double quantile) {
    std::unordered_map<std::int64_t, Time> starts;
    VirtualRun run(state, now, VirtualRun::Mode::Forecast, [&](const Build& build) {
        starts.emplace(build.id.value, *build.startedAt);
        return durations.remaining(build.site, quantile);
    });
    for (const BuildId id : state.inProgress()) {
        const Build& build = state.at(id);
        run.endAt(id, now + durations.remaining(build.site, quantile, now - *build.startedAt));
    }
    for (std::optional<Time> next = now;
         next && next < now + forecastHorizon && starts.size() < mostEstimated && state.load().waiting() > 0;
         next = run.nextEvent()) {
        run.step(*next);
    }
    return starts;
}

} // namespace

Durations::Durations(std::map<SiteId, std::vector<Duration>> recent) {
    for (auto& [site, durations] : recent) {
        durations.erase(durations.begin(),
                        durations.end() - std::min<std::ptrdiff_t>(std::ssize(durations), mostOfASite));
        std::ranges::sort(durations);
        all_.insert(all_.end(), durations.begin(), durations.end());
        bySite_.emplace(site.value, std::move(durations));
    }
    std::ranges::sort(all_);
}

Duration Durations::remaining(SiteId site, double quantile, Duration elapsed) const {
    const auto own = bySite_.find(site.value);
    const std::vector<Duration>& sorted =
        own != bySite_.end() && own->second.size() >= fewestOfASite ? own->second : all_;
    const auto longer = std::ranges::upper_bound(sorted, elapsed);
    if (longer == sorted.end()) {
        // It has outlasted all that are known, so its own run so far is the only scale.
        return sorted.empty() && elapsed < assumed ? assumed - elapsed
                                                   : std::chrono::round<Duration>(elapsed * quantile);
    }
    return longer[std::lround(quantile * static_cast<double>(sorted.end() - longer - 1))] - elapsed;
}

std::optional<Durations> Durations::overtakenBy(const State& state, Time now) const {
    std::map<SiteId, std::vector<Duration>> ages;
    for (const BuildId id : state.inProgress()) {
        const Build& build = state.at(id);
        const Duration longest = known() ? remaining(build.site, 1) : assumed;
        if (now - *build.startedAt <= longest + longest / 10 + 5s) {
            return std::nullopt;
        }
        // Not its age itself, by which it would end this very moment.
        ages[build.site].push_back(2 * (now - *build.startedAt));
    }
    // One alone may simply be stuck.
    return state.inProgress().size() < 2 ? std::nullopt : std::optional(Durations(std::move(ages)));
}

Estimates estimateStarts(const State& state, Time now, const Durations& recent) {
    const auto ages = recent.known() ? recent.overtakenBy(state, now) : std::nullopt;
    const Durations& durations = ages ? *ages : recent;
    Estimates estimates;
    if (!durations.known() || state.load().waiting() == 0) {
        return estimates;
    }
    State ranked = withSitesRanked(state, now); // Each run would otherwise do that anew.
    const auto quick = startsAt(ranked, now, durations, 0.1);
    for (const auto& [id, slow] : startsAt(std::move(ranked), now, durations, 0.9)) {
        if (const auto found = quick.find(id); found != quick.end() && state.find(BuildId{id})) {
            const auto [early, late] = std::minmax(found->second, slow);
            // Requests yet to come may go first, and a build ahead may fail early. What a gate or a pause
            // alone decides is the same in both runs, and needs no such allowance.
            const Build& build = state.at(BuildId{id});
            if (awaitsRecovery(state, build, now)) {
                continue;
            }
            const bool fixed = early == late && build.gate();
            const bool shutIn = !state.all<Control>().empty() &&
                                firstBlocking(Subject::of(state, build, now),
                                              [](const Constraint& c) { return traitsOf(c.code).pause; });
            estimates[id] = {fixed || shutIn ? early : early - (early - now) / 5,
                             fixed ? late : late + (late - now) / 4};
        }
    }
    return estimates;
}

std::string describe(const StartRange& range, Time now) {
    const Duration late = range.latest - now;
    if (late < 1min) {
        return "< 1 min";
    }
    const auto [unit, name] = late > 72h  ? std::pair<Duration, const char*>{24h, "days"}
                              : late > 2h ? std::pair<Duration, const char*>{1h, "h"}
                                          : std::pair<Duration, const char*>{1min, "min"};
    const auto least = (range.earliest - now) / unit;
    const auto most = (late + unit - 1ms) / unit;
    if (least <= 0) {
        return fmt::format("< {} {}", most, name);
    }
    return least == most ? fmt::format("{} {}", most, name) : fmt::format("{}–{} {}", least, most, name);
}

} // namespace headgate
