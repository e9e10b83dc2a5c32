#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// The health of a back end. Starts, reasons, alerts and every front end read this, so that they agree.
struct BackendHealth {
    /// The conditions are listed worst first.
    enum class Condition {
        Missing,  ///< The leader's configuration does not have it.
        Broken,   ///< It cannot work as configured.
        Resting,  ///< It has refused a build, and gets none for a while.
        Refusing, ///< Its rest is over, and the next build will show whether it has recovered.
        Lowered,  ///< Self-protection has lowered its cap.
        Well,
    };

    Condition condition = Condition::Missing;
    /// This is the back end's own account of what is wrong. It points into the state.
    std::string_view words;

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
