#include "models/simulation/forecast.h"

#include "models/core/base/text.h"
#include "models/core/controls/settings.h"
#include "models/core/fleet/passes.h"
#include "models/core/fleet/redeploy.h"
#include "models/core/state/limits.h"

#include <future>

namespace headgate {

namespace {

constexpr double typical = 0.5;

Result<> applyTo(State& state, Time now, const Command& change) {
    Cycle cycle(state, now, noZones);
    HEADGATE_TRY(cycle.apply(change, {"simulation"}));
    cycle.keep();
    return {};
}

/// The builds whose backlog a change concerns.
Scope scopeOf(const State& state, const Command& change) {
    return std::visit(
        [&]<class Kind>(const Kind& kind) {
            if constexpr (std::is_same_v<Kind, Together>) {
                return kind.commands.size() == 1 ? scopeOf(state, kind.commands.front()) : Scope::all();
            } else if constexpr (std::is_same_v<Kind, SetLimit>) {
                return existingScope(state, kind.key.scope).value_or(Scope::all());
            } else if constexpr (std::is_same_v<Kind, EndControl>) {
                return state.find(kind.control) ? state.at(kind.control).scope : Scope::all();
            } else if constexpr (requires { Scope(kind.scope); }) {
                return existingScope(state, kind.scope).value_or(Scope::all());
            } else {
                return Scope::all();
            }
        },
        change.kind());
}

bool isIn(const State& state, const Build& build, const Scope& scope) {
    return scope.kind == ScopeKind::All || scope.covers(placementOf(state, build));
}

std::string describeIdle(const State& state, Time now, const Durations& durations, const Scope& scope) {
    std::optional<Duration> longest;
    for (const BuildId id : state.inProgress()) {
        if (const Build& build = state.at(id); isIn(state, build, scope)) {
            longest = std::max(
                longest, std::optional(durations.remaining(build.site, typical, now - *build.startedAt)));
        }
    }
    return longest ? fmt::format("Idle in about {}.", describe(*longest)) : "It is idle already.";
}

} // namespace

Result<SimulationResult> forecast(State state, Time now, const Durations& durations, const Scope& scope,
                                  const Command* change, const Cancelled& cancelled) {
    if (change) {
        HEADGATE_TRY(applyTo(state, now, *change));
    }
    const bool redeploys = scope == Scope::gate(Gate::Redeploy);
    const auto backlog =
        static_cast<std::size_t>(state.load(scope).waiting() + (redeploys ? countDue(state, now) : 0));

    SimulationResult result{.from = now, .clearsAt = now};
    SharedMap<SiteId, std::pair<SimulationResult::OfSite, std::vector<Duration>>> waits;
    // The builds that a rollout goes on to record take builders, but are no part of the backlog.
    const BuildId firstNew = state.nextId<Build>();
    VirtualRun run(state, now, VirtualRun::Mode::Forecast, [&](const Build& build) {
        if (isIn(state, build, scope) && (build.id < firstNew || !traitsOf(build.source).ofRollout)) {
            auto& [site, served] =
                waits.contains(build.site) ? *waits.own(build.site) : waits.add(build.site);
            if (site.requests++ == 0) {
                site.name = state.at(build.site).name;
            }
            served.push_back(*build.startedAt - now);
            result.clearsAt = build.startedAt;
            ++result.builds;
        }
        return durations.remaining(build.site, typical);
    });
    for (const BuildId id : state.inProgress()) {
        run.endAt(id, now + durations.remaining(state.at(id).site, typical, now - *state.at(id).startedAt));
    }

    const Schedule schedule = scheduleOf(state, Pass::Redeploy);
    Time passAt = redeploys ? schedule.nextRunAt.value_or(now) : Time::max();
    for (Time next = now;
         next < now + forecastHorizon && result.builds < backlog && !(cancelled && cancelled());
         next = std::min(run.nextEvent().value_or(Time::max()), passAt)) {
        run.step(next, [&](const Context& context) {
            if (passAt <= next) {
                runPass(context, Pass::Redeploy);
                passAt = next + std::chrono::minutes(schedule.cadence.everyMinutes);
            }
        });
        result.curve.add(next, state.load(scope));
    }

    std::vector<std::pair<SimulationResult::OfSite, std::vector<Duration>>> bySite;
    bySite.reserve(waits.size());
    for (const auto& [site, served] : waits) {
        bySite.push_back(served);
    }
    result.summarise(std::move(bySite));
    result.requests = std::max(backlog, result.builds);
    result.unserved = result.requests - result.builds;
    result.clearsAt = result.unserved == 0 ? result.clearsAt : std::nullopt;
    return result;
}

Result<std::pair<SimulationResult, SimulationResult>>
compareForecasts(State state, Time now, const Durations& durations, const Scope& scope, const Command& change,
                 const Cancelled& cancelled) {
    auto unchanged =
        std::async(std::launch::async, forecast, state, now, std::cref(durations), scope, nullptr, cancelled);
    const auto after = forecast(std::move(state), now, durations, scope, &change, cancelled);
    HEADGATE_TRY(after);
    return std::pair(*unchanged.get(), *after);
}

Command settingLimits(const State& state, const std::map<LimitKey, int>& limits, std::optional<Duration> span,
                      const std::string& reason) {
    Together all;
    for (const auto& [key, value] : limits) {
        all.commands.emplace_back(SetLimit{key, value, span, reason, settingOf(state, key).revision});
        for (const Control* inTheWay : span ? std::vector<const Control*>() : overridesOf(state, key)) {
            all.commands.emplace_back(EndControl{.control = inTheWay->id, .reason = reason});
        }
    }
    return all;
}

std::string describeEffect(State state, Time now, const Durations& recent, const Command& change,
                           const Cancelled& cancelled) {
    const Scope scope = scopeOf(state, change);
    const auto ages = recent.overtakenBy(state, now);
    const Durations& durations = ages ? *ages : recent;
    const std::string caveat =
        ages ? " It may take much longer: every build in progress has outlasted the recent ones."
        : durations.known()
            ? ""
            : fmt::format(" That assumes builds of {}: none has finished yet.", describe(Durations::assumed));
    const auto* together = std::get_if<Together>(&change.kind());
    const Command& only = together && together->commands.size() == 1 ? together->commands.front() : change;
    if (const auto* pause = std::get_if<Pause>(&only.kind()); pause && pause->drain) {
        return describeIdle(state, now, durations, scope) + caveat;
    }

    const auto runs = compareForecasts(std::move(state), now, durations, scope, change, cancelled);
    if (!runs || runs->first.requests == 0) {
        return {};
    }
    const SimulationResult* before = &runs->first;
    const SimulationResult* after = &runs->second;
    const auto when = [now](const SimulationResult& result) {
        return result.clearsAt ? describe(*result.clearsAt - now) : std::string();
    };
    // Builds that something else holds, such as a pin, are no effect of this change.
    if (after->unserved > before->unserved) {
        const std::string held = counted(after->unserved - before->unserved, "waiting build");
        return after->unserved == after->requests
                   ? fmt::format("It holds back {}.", held)
                   : fmt::format("With it, {} would not start within {}.", held, describe(forecastHorizon));
    }
    if (!after->clearsAt) {
        return after->unserved < before->unserved
                   ? fmt::format("It lets {} more start within {}.",
                                 counted(before->unserved - after->unserved, "waiting build"),
                                 describe(forecastHorizon))
                   : "This change holds back no more builds, and frees none.";
    }
    if (when(*before) == when(*after)) {
        return fmt::format("The backlog of {} clears no sooner or later for it.", after->requests);
    }
    const std::string otherwise = before->clearsAt ? ", not " + when(*before) : "; without this it stays";
    return fmt::format("The backlog of {} clears in {}{}.{}", after->requests, when(*after), otherwise,
                       caveat);
}

} // namespace headgate
