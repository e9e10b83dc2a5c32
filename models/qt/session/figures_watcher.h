#pragma once

#include "models/core/fleet/pools.h"
#include "models/core/insight/figures.h"
#include "models/core/insight/pressure.h"
#include "models/core/insight/team_views.h"
#include "models/core/insight/troubles.h"
#include "models/qt/session/session.h"
#include "models/simulation/forecast.h"

namespace headgate {

/// What takes too long to work out while painting.
struct Figures {
    std::vector<TroubleView> troubles;
    std::size_t awake = 0; ///< So many of the troubles, which come first, are not snoozed.
    std::array<BuildId, gateCount> firstAtGate{}; ///< The oldest build that waits behind each gate.
    std::vector<GateFigures> gates;               ///< Empty until they are known.
    std::map<AppId, Pool> pools;
    std::map<AppId, AppReleases> releases;
    std::size_t failingSites = 0;

    std::vector<PressureRow> pressure;
};

/// All that a cell or a sort key may depend on. A background thread makes its own, around its own state.
struct CellContext {
    const State& state;
    Time now;
    std::shared_ptr<const Figures> figures;
    std::shared_ptr<const RecentBySite> recent; ///< Of the last hour; null until it is known.
    std::shared_ptr<const Estimates> estimates; ///< Null while no scheduler runs.
};

/// Keeps the figures up to date in the background.
class FiguresWatcher final : public QObject {
    Q_OBJECT

public:
    explicit FiguresWatcher(Session& session);

    [[nodiscard]] Session& session() const { return session_; }

    [[nodiscard]] CellContext cells() const {
        return {session_.state(), session_.now(), figures_, recent_, estimates_};
    }

    [[nodiscard]] std::shared_ptr<const Durations> durations() const { return durations_; }

Q_SIGNALS:
    void updated();

private:
    void computeFigures();
    void computeEstimates();
    void fetchRecent();

    Session& session_;
    std::shared_ptr<const Figures> figures_ = std::make_shared<Figures>();
    std::shared_ptr<const RecentBySite> recent_;
    std::shared_ptr<const Durations> durations_ = std::make_shared<Durations>();
    std::shared_ptr<const Estimates> estimates_;
    Throttle figuresThrottle_;
    Throttle recentThrottle_;
    bool estimatesStale_ = true;
    Time estimatedAt_;
    LatestJob computing_;
    LatestJob estimating_;
    LatestJob fetching_;
};

} // namespace headgate
