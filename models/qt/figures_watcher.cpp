#include "models/qt/figures_watcher.h"

namespace headgate {

FiguresWatcher::FiguresWatcher(Session& session)
    : session_(session),
      figuresThrottle_(400ms, [this] { computeFigures(); }),
      recentThrottle_(2s, [this] { fetchRecent(); }) {
    connect(&session, &Session::replaced, this, [this] {
        figuresThrottle_.poke();
        recentThrottle_.poke();
    });
    connect(&session, &Session::changed, this, [this](const Changes& changes) {
        figuresThrottle_.poke();
        if (!std::ranges::all_of(changes.of<Build>(), &Build::live)) {
            recentThrottle_.poke();
        }
    });
    // Losing or gaining a leader changes no row.
    connect(&session, &Session::refreshed, this, [this] {
        const bool diagnosed =
            std::ranges::count(figures_->diagnoses, Trouble::NoScheduler, &Diagnosis::trouble) > 0;
        if (diagnosed == session_.state().lease.alive(session_.now())) {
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
        auto figures = std::make_shared<Figures>(
            Figures{.diagnoses = diagnose(state, now), .pools = countPools(state, now)});
        for (const Gate gate : allOf<Gate>()) {
            figures->gates.push_back(figuresOf(state, gate, now));
        }
        return figures;
    };
    session_.analyse(computing_, work, [this](std::shared_ptr<Figures> figures) {
        figures_ = std::move(figures);
        Q_EMIT updated();
    });
}

void FiguresWatcher::fetchRecent() {
    if (!session_.live() || fetching_.busy()) {
        recentThrottle_.poke();
        return;
    }
    const auto work = [since = session_.now() - 1h](History& history) {
        return std::make_shared<const RecentBySite>(history.recent(since));
    };
    session_.fetch(fetching_, work, [this](const auto& recent) {
        recent_ = recent.value_or(nullptr);
        Q_EMIT updated();
    });
}

} // namespace headgate
