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

/// The core on a virtual clock, with builders that do not fail unless told to, publish at once, and have no
/// time-outs. It holds no rule of its own.
class VirtualRun {
public:
    enum class Mode {
        Replay,    ///< Requests come as it runs.
        Forecast,  ///< None do.
        Invention, ///< Requests come with commits, builds may fail, and all is recorded as if it were real.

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
    /// If this is set, a build for which it gives a message fails.
    std::function<std::string(const Build&)> failureOf;
    /// If this is set, it sees each cycle's changes before they are kept.
    std::function<void(Draft&)> afterCycle;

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
