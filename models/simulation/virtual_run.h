#pragma once

#include "models/core/cycle/cycle.h"

#include <queue>

#include <functional>

namespace headgate {

/// Asked now and then during a long run. Once it says yes, the run ends early and its result means nothing.
using Cancelled = std::function<bool()>;

/// Without zones, windows open at the times that are already planned.
inline std::optional<Duration> noZones(const std::string& /*zone*/, Time /*at*/) {
    return std::nullopt;
}

/// The core on a virtual clock, with builders that never fail, publish at once, and have no time-outs. It
/// holds no rule of its own.
class VirtualRun {
public:
    enum class Mode {
        Replay,   ///< Requests come as it runs.
        Forecast, ///< None do.

    };
    /// Hears of a start, and says how long the build runs.
    using OnStart = std::function<Duration(const Build&)>;

    VirtualRun(State& state, Time now, Mode mode, OnStart onStart, ZoneOffset zoneOffset = noZones);

    [[nodiscard]] Time now() const { return now_; }

    /// For a build that was in progress before the run began.
    void endAt(BuildId build, Time end) { ends_.emplace(end, build); }

    /// When a build next ends, or a gate, ramp or pause next opens. None if nothing more will happen.
    [[nodiscard]] std::optional<Time> nextEvent() const;

    /// One cycle at `at`: the builds that are due end, `act` does what it likes, and builds start.
    void step(Time at, const std::function<void(const Context&)>& act = {});

    std::function<void(const Build&)> onPublish = [](const Build&) {};

private:
    using End = std::pair<Time, BuildId>;

    void end(const Context& context, const Build& build) const;

    State& state_;
    Time now_;
    Mode mode_;
    OnStart onStart_;
    ZoneOffset zoneOffset_;
    std::priority_queue<End, std::vector<End>, std::greater<>> ends_;
};

} // namespace headgate
