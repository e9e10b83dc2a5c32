#include "models/qt/session/figures_watcher.h"

namespace headgate {

namespace {

std::array<BuildId, gateCount> findFirstAtGates(const State& state) {
    std::array<BuildId, gateCount> first{};
    auto unfound =
        std::ranges::count_if(allOf<Gate>(), [&](Gate gate) { return state.load(gate).waiting() > 0; });
    for (auto next = state.all<Build>().begin(); unfound > 0 && next != state.all<Build>().end(); ++next) {
        if (const auto gate = next->second.gate();
            gate && next->second.waiting() && first.at(static_cast<std::size_t>(*gate)) == BuildId{}) {
            first.at(static_cast<std::size_t>(*gate)) = next->first;
            --unfound;
        }
    }
    return first;
}

} // namespace

FiguresWatcher::FiguresWatcher(Session& session)
    : session_(session),
      figuresThrottle_(400ms, [this] { computeFigures(); }),
      recentThrottle_(2s, [this] { fetchRecent(); }) {
    connect(&session, &Session::replaced, this, [this] {
        estimatesStale_ = true;
        figuresThrottle_.poke();
        recentThrottle_.poke();
    });
    connect(&session, &Session::changed, this, [this](const Changes& changes) {
        estimatesStale_ = estimatesStale_ || changes.size() > changes.of<Sample>().size() +
                                                                  changes.of<PassRun>().size() +
                                                                  changes.of<Schedule>().size();
        figuresThrottle_.poke();
        if (!std::ranges::all_of(changes.of<Build>(), &Build::live)) {
            recentThrottle_.poke();
        }
    });
    // Losing or gaining a leader changes no row.
    connect(&session, &Session::refreshed, this, [this] {
        const bool diagnosed =
            std::ranges::count(figures_->troubles, Trouble::NoScheduler, &Diagnosis::trouble) > 0;
        if (diagnosed == session_.state().lease.alive(session_.now())) {
            estimatesStale_ = true;
            figuresThrottle_.poke();
        }
    });
    for (const auto& [period, throttle] : {std::pair{5s, &figuresThrottle_}, {60s, &recentThrottle_}}) {
        auto* timer = new QTimer(this);
        timer->callOnTimeout([throttle] { throttle->poke(); });
        timer->start(period);
    }
}

void FiguresWatcher::computeFigures() {
    if (!session_.loaded() || computing_.busy()) {
        figuresThrottle_.poke();
        return;
    }
    const auto work = [](const State& state, Time now) {
        auto figures = std::make_shared<Figures>(Figures{.troubles = troublesOf(state, now),
                                                         .firstAtGate = findFirstAtGates(state),
                                                         .pools = countPools(state, now),
                                                         .releases = countReleases(state),
                                                         .failingSites = failingSites(state).size(),

                                                         .pressure = pressureRows(state)});
        figures->awake =
            static_cast<std::size_t>(std::ranges::count(figures->troubles, false, &TroubleView::snoozed));
        for (const Gate gate : meteredGates) {
            figures->gates.push_back(figuresOf(state, gate, now));
        }
        return figures;
    };
    session_.analyse(computing_, work, [this](std::shared_ptr<Figures> figures) {
        figures_ = std::move(figures);
        computeEstimates();
        Q_EMIT updated();
    });
}

void FiguresWatcher::computeEstimates() {
    if (!session_.state().lease.alive(session_.now())) {
        estimating_.drop();
        estimates_.reset();
        return;
    }
    // With no change, estimates go out of date only as builds outlast them.
    const Duration age = std::chrono::abs(session_.now() - estimatedAt_);
    // Beside a long backlog they take a while, so they are made less often.
    const bool slow = session_.state().load().waiting() > static_cast<int>(mostEstimated);
    if (age < (estimatesStale_ ? (slow ? 4s : 0s) : (slow ? 60s : 30s))) {
        return;
    }
    if (estimating_.busy()) {
        figuresThrottle_.poke();
        return;
    }
    estimatesStale_ = false;
    estimatedAt_ = session_.now();
    session_.simulate(
        estimating_,
        [durations = durations_](const State& state, Time now, const Cancelled&) {
            return std::make_shared<const Estimates>(estimateStarts(state, now, *durations));
        },
        [this](std::shared_ptr<const Estimates> estimates) {
            estimates_ = std::move(estimates);
            Q_EMIT updated();
        });
}

void FiguresWatcher::fetchRecent() {
    if (!session_.live() || fetching_.busy()) {
        recentThrottle_.poke();
        return;
    }
    const auto work = [since = session_.now() - 1h](History& history) {
        return std::pair(std::make_shared<const RecentBySite>(history.recent(since)),
                         std::make_shared<const Durations>(history.durations()));
    };
    session_.fetch(fetching_, work, [this](const auto& recent) {
        recent_ = recent ? recent->first : nullptr;
        if (recent && std::exchange(durations_, recent->second)->known() != durations_->known()) {
            estimatesStale_ = true;
            figuresThrottle_.poke();
        }
        Q_EMIT updated();
    });
}

} // namespace headgate
