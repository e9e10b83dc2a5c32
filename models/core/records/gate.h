#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/records/rolling_window.h"

namespace headgate {

/// Push is the line of bulk work that passes no gate: pushes that reach many sites, reverts, and rollouts
/// with a rate of their own. Only the bulk share holds it.
enum class Gate { Redeploy, Prewarm, Nightly, Push };

constexpr auto enumNames(Gate) {
    return spelled("redeploy", "prewarm", "nightly", "push");
}

constexpr std::size_t gateCount = allOf<Gate>().size();
/// These gates have a rate and a pass. Operators see and steer only these.
inline constexpr std::array meteredGates{Gate::Redeploy, Gate::Prewarm, Gate::Nightly};
constexpr Duration gateWindow = 1h;

/// What a gate has let through lately.
struct GateUse {
    Id<GateUse> id;
    Gate gate = Gate::Redeploy;
    /// The window counts starts. The pre-warm gate limits builds in progress instead, and counts
    /// refresh batches here.
    RollingWindow window;

    /// A backlog drain's starts are kept apart, because they do not count against the rate.
    RollingWindow drained;

    static Id<GateUse> idOf(Gate gate) { return {static_cast<std::int64_t>(gate) + 1}; }

    bool operator==(const GateUse&) const = default;
};

} // namespace headgate
