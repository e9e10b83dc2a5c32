#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// How a back end is, for starts, reasons, alerts and every front end alike.
struct BackendHealth {
    /// Worst first.
    enum class Condition {
        Missing,  ///< The leader's configuration does not have it.
        Broken,   ///< It cannot work as configured.
        Resting,  ///< It has refused a build, and gets none for a while.
        Refusing, ///< Its rest is over, and the next build will show whether it has recovered.
        Lowered,  ///< Self-protection has lowered its cap.
        Well,
    };

    Condition condition = Condition::Missing;
    std::string_view words; ///< What is wrong, in its own words. It refers to the state.

    [[nodiscard]] bool takesBuilds() const { return condition >= Condition::Refusing; }
};

inline BackendHealth healthOf(const State& state, std::string_view name, Time now) {
    using enum BackendHealth::Condition;
    const Backend* backend = state.backendNamed(name);
    if (!backend || !backend->configured) {
        return {Missing};
    }
    if (!backend->fault.empty()) {
        return {Broken, backend->fault};
    }
    if (backend->retryAt > now || backend->refusals > 0) {
        return {backend->retryAt > now ? Resting : Refusing, backend->lastRefusal};
    }
    return {backend->protection.cap ? Lowered : Well};
}

} // namespace headgate
