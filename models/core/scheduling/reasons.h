#pragma once

#include "models/core/commands/control_records.h"
#include "models/core/state/state.h"

namespace headgate {

/// In the order in which they are listed: what needs a person comes before what time will mend.
enum class ReasonCode {
    Cancelling,
    NoScheduler,
    Restored,
    Paused,
    Pinned,
    Halted,
    Rollout,
    Window,
    BackendMissing,
    BackendUnhealthy,
    Ramp,
    BranchBusy,
    SiteCap,
    TeamCap,
    Gate,
    BulkShare,
    BackendCap,
    GlobalCap
};

constexpr auto enumNames(ReasonCode) {
    return spelled("cancelling", "no_scheduler", "restored", "paused", "pinned", "halted", "rollout",
                   "window", "backend_missing", "backend_unhealthy", "ramp", "branch_busy", "site_cap",
                   "team_cap", "gate", "bulk_share", "backend_cap", "global_cap");
}

struct Reason {
    ReasonCode code = ReasonCode::NoScheduler;
    std::string text;
    std::vector<BuildId> builds; ///< The first few of the builds responsible.
    std::optional<ControlId> control;
    bool ofItsSite = false; ///< It names nothing outside the build's own site.

    /// Whether this is trouble or someone's decision, rather than a limit doing its ordinary work.
    [[nodiscard]] bool unusual() const { return code <= ReasonCode::BackendUnhealthy; }
};

/// Everything that holds a waiting build.
std::vector<Reason> reasonsFor(const State& state, const Build& build, Time now);

/// A reason in words that say nothing of other sites, people or hosts.
std::string_view publicWordsFor(ReasonCode code);

} // namespace headgate
