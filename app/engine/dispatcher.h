#pragma once

#include "models/core/state/state.h"
#include "models/ports/builders.h"
#include "models/ports/store.h"

namespace headgate {

/// Keeps the back ends following exactly the builds that this process answers for. It acts only on
/// committed state, and the same comparison serves a fresh start and a recovery after a crash.
class Dispatcher {
public:
    Dispatcher(Builders& builders, Candidate self) : builders_(builders), self_(std::move(self)) {}

    /// `readAt` is no later than when the state was read from the store.
    void sync(const State& state, Time now, bool leading, const Identity& identity,
              std::chrono::steady_clock::time_point readAt);

    /// The lease can no longer be renewed, and may have died with the connection.
    void stopSending();

private:
    struct Told {
        int attempt = 0;
        std::int64_t tag = 0;
        Stop stop = Stop::None;
        bool leading = false;
        bool paused = false;
        std::int64_t term = 0;
        bool mayPublish = false;

        bool operator==(const Told&) const = default;
    };

    [[nodiscard]] bool answersFor(const State& state, const Build& build, bool leading) const;

    Builders& builders_;
    Candidate self_;
    bool leading_ = false;
    std::optional<Time> allowedUntil_;
    std::map<BuildId, Told> told_;
};

} // namespace headgate
