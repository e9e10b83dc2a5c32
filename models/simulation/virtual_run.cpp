#include "models/simulation/virtual_run.h"

#include "models/core/commands/context.h"
#include "models/core/scheduling/overlap.h"

namespace headgate {

namespace {

constexpr Duties duties{.starts = true};

void stopThoseThatGaveWay(const Context& context) {
    std::vector<Report> stops;
    for (const BuildId id : context.draft.written<Build>()) {
        if (const Build& build = context.state().at(id); build.inProgress() && build.gaveWay()) {
            stops.push_back({id, build.attempt, Report::Kind::Stopped});
        }
    }
    for (const Report& stop : stops) {
        (void)handle(context, stop);
    }
}

} // namespace

VirtualRun::VirtualRun(State& state, Time now, Mode mode, OnStart onStart, ZoneOffset zoneOffset)
    : state_(state), now_(now), mode_(mode), onStart_(std::move(onStart)), zoneOffset_(zoneOffset) {}

std::optional<Time> VirtualRun::nextEvent() const {
    const auto opening = nextDeadline(state_, now_, duties);
    if (ends_.empty()) {
        return opening;
    }
    return std::min(ends_.top().first, opening.value_or(Time::max()));
}

void VirtualRun::end(const Context& context, const Build& build) const {
    if (const std::string error = failureOf ? failureOf(build) : ""; !error.empty()) {
        (void)handle(context, Report{build.id, build.attempt, Report::Kind::Failed, error});
        return;
    }
    if (build.publishing == Publishing::Later) {
        (void)handle(context, Report{build.id, build.attempt, Report::Kind::ReadyToPublish});
        grantTurnsToPublish(context.draft);
    }
    if (!build.gaveWay()) {
        onPublish(build);
    }
    (void)handle(context, Report{build.id, build.attempt,
                                 build.gaveWay() ? Report::Kind::Stopped : Report::Kind::Succeeded});
}

void VirtualRun::step(Time at, const std::function<void(const Context&)>& act) {
    now_ = std::max(now_, at);
    Cycle cycle(state_, now_, zoneOffset_);
    static const Actor actor{"simulation"};
    static const HistoryRows nothing;
    const Context context{cycle.draft(), actor, nothing, zoneOffset_};
    cycle.draft().looksAhead = mode_ == Mode::Forecast;
    cycle.draft().replays = mode_ == Mode::Replay;

    for (; !ends_.empty() && ends_.top().first <= now_; ends_.pop()) {
        if (const Build* build = state_.find(ends_.top().second); build && build->inProgress()) {
            end(context, *build);
        }
    }
    if (act) {
        act(context);
    }
    stopThoseThatGaveWay(context);
    cycle.settle(duties);
    for (const BuildId id : cycle.draft().written<Build>()) {
        if (const Build& build = state_.at(id); build.inProgress() && build.startedAt == now_) {
            ends_.emplace(now_ + onStart_(build), id);
        }
    }
    if (afterCycle) {
        afterCycle(cycle.draft());
    }
    cycle.draft().keepUnseen();
}

} // namespace headgate
