#pragma once

#include "models/core/commands/control_records.h"
#include "models/core/state/state.h"

namespace headgate {

/// Why a build waits. Each value has a row in `reasonTraits`, in the same order. A build lists its reasons in
/// this order too: what needs a person comes before what time will mend.
enum class ReasonCode {
    Cancelling,
    NoScheduler,
    Restored,
    Paused,
    Pinned,
    Rejected,
    Halted,
    Rollout,
    Ci,
    After,
    Approval,
    Window,
    SecretLocked,
    BackendMissing,
    BackendUnhealthy,
    Ramp,
    BranchBusy,
    SiteCap,
    TeamCap,
    Gate,
    BulkShare,
    BackendCap,
    GlobalCap,
    Publishers
};

struct ReasonTraits {
    std::string_view name;
    /// These words are safe to publish, because they name no other site, person or host.
    std::string_view publicWords = "it is held by an operator or a limit";
    /// The reason is trouble or someone's decision, and not a limit doing its ordinary work.
    bool unusual = false;
    bool pause = false;      ///< The reason is a pause, planned or not.
    bool ofBuilders = false; ///< The reason protects the builders, so it does not hold a kept deploy.
};

inline constexpr std::array<ReasonTraits, 24> reasonTraits{{
    {.name = "cancelling", .unusual = true},
    {.name = "no_scheduler", .publicWords = "the scheduler is not running", .unusual = true},
    {.name = "restored", .unusual = true},
    {.name = "paused", .publicWords = "builds are paused", .unusual = true, .pause = true},
    {.name = "pinned", .publicWords = "the branch is pinned after a rollback", .unusual = true},
    {.name = "rejected", .publicWords = "the branch was rolled back from its head", .unusual = true},
    {.name = "halted", .unusual = true},
    {.name = "rollout", .unusual = true},
    {.name = "ci", .publicWords = "its CI is not green"},
    {.name = "after", .publicWords = "it must first work in another environment"},
    {.name = "approval", .publicWords = "it awaits approval", .unusual = true},
    {.name = "window", .publicWords = "a planned freeze is in force", .unusual = true, .pause = true},
    {.name = "secret_locked", .publicWords = "a secret cannot be opened", .unusual = true},
    {.name = "backend_missing", .publicWords = "the build platform is unavailable", .unusual = true},
    {.name = "backend_unhealthy", .publicWords = "the build platform is unavailable", .unusual = true},
    {.name = "ramp", .ofBuilders = true},
    {.name = "branch_busy", .publicWords = "an earlier build of this branch is running"},
    {.name = "site_cap", .publicWords = "the site is at its cap", .ofBuilders = true},
    {.name = "team_cap", .publicWords = "the team is at its cap", .ofBuilders = true},
    {.name = "gate", .ofBuilders = true},
    {.name = "bulk_share", .ofBuilders = true},
    {.name = "backend_cap", .publicWords = "all builders are busy", .ofBuilders = true},
    {.name = "global_cap", .publicWords = "all builders are busy", .ofBuilders = true},
    {.name = "publishers", .publicWords = "other sites are being published"},
}};

constexpr auto enumNames(ReasonCode) {
    constexpr auto names = namesIn(reasonTraits);
    return names;
}

constexpr const ReasonTraits& traitsOf(ReasonCode code) {
    return reasonTraits.at(static_cast<std::size_t>(code));
}

struct Reason {
    ReasonCode code = ReasonCode::NoScheduler;
    std::string text;
    std::vector<BuildId> builds; ///< The first few of the builds responsible.
    std::optional<ControlId> control;
    bool ofItsSite = false; ///< The reason names nothing outside the build's own site.

    /// Whether this is trouble or someone's decision, rather than a limit doing its ordinary work.
    [[nodiscard]] bool unusual() const { return traitsOf(code).unusual; }
};

/// Returns every reason why a build waits.
std::vector<Reason> reasonsFor(const State& state, const Build& build, Time now);

} // namespace headgate
