#include "models/simulation/virtual_run.h"

#include "models/core/commands/handlers.h"

namespace headgate {

namespace {

/// No nightly pass runs here, so no zone matters.
std::optional<Duration> noOffset(const std::string& /*zone*/, Time /*at*/) {
    return 0ms;
}

constexpr Duties duties{.starts = true};

} // namespace

VirtualRun::VirtualRun(State& state, Time now, Mode mode, OnStart onStart)
    : state_(state), now_(now), mode_(mode), onStart_(std::move(onStart)) {}

VirtualRun::~VirtualRun() {
    while (!unkept_.empty()) {
        unkept_.pop_back(); // Newest first, which a deque's own destructor does not promise.
    }
}

std::optional<Time> VirtualRun::nextEvent() const {
    const auto opening = nextDeadline(state_, now_, duties);
    if (ends_.empty()) {
        return opening;
    }
    return std::min(ends_.top().first, opening.value_or(Time::max()));
}

void VirtualRun::step(Time at, const std::function<void(const Context&)>& act) {
    now_ = std::max(now_, at);
    if (mode_ == Mode::TakeBack) {
        advance(unkept_.emplace_back(state_, now_, noOffset), act);
        return;
    }
    Cycle cycle(state_, now_, noOffset);
    advance(cycle, act);
    cycle.draft().keepUnseen();
}

void VirtualRun::advance(Cycle& cycle, const std::function<void(const Context&)>& act) {
    static const Actor actor{"simulation"};
    static const HistoryRows nothing;
    const Context context{cycle.draft(), actor, nothing, noOffset};

    for (; !ends_.empty() && ends_.top().first <= now_; ends_.pop()) {
        if (const Build* build = state_.find(ends_.top().second)) {
            (void)handle(context, Report{build->id, build->attempt, Report::Kind::Succeeded});
        }
    }
    if (act) {
        act(context);
    }
    cycle.settle(duties);
    for (const BuildId id : cycle.draft().written<Build>()) {
        if (const Build& build = state_.at(id); build.inProgress() && build.startedAt == now_) {
            ends_.emplace(now_ + onStart_(build), id);
        }
    }
}

} // namespace headgate
