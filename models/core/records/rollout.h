#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

enum class RolloutState { Running, Baking, Paused, Halted, Done, Cancelled, Reverting, Reverted };

constexpr auto enumNames(RolloutState) {
    return spelled("running", "baking", "paused", "halted", "done", "cancelled", "reverting", "reverted");
}

/// Takes one release to a fixed set of sites, in waves.
struct Rollout {
    RolloutId id;
    std::string name; ///< Of its app, or of its selection.
    std::optional<AppId> app;
    std::string commit;     ///< Empty if each target has its own, or builds its head.
    std::string goodCommit; ///< What a new instance gets meanwhile; empty if it is not known.
    std::vector<Id<struct Repository>> resolving; ///< Those whose heads the forges have yet to tell.
    int waves = 0;
    Duration bake{};
    std::optional<int> maxFailures;
    std::optional<int> rate;           ///< Starts an hour. Without one, the redeploy gate decides.
    std::optional<Duration> usualTime; ///< Of its sites' deploys.
    std::string owner;
    std::string reason;
    Time startedAt;
    std::int64_t order = 0; ///< A commit that a request from this id on has set was given since it began.

    RolloutState state = RolloutState::Running;
    int wave = 0;               ///< From 0.
    std::optional<Time> nextAt; ///< The end of the bake, or the earliest next start.
    int excused = 0;            ///< The failures that an operator had seen when resuming it.
    std::string why;            ///< Of a halt.
    bool holding = true;        ///< No other bulk work may carry a new commit to its sites.
    std::optional<Time> endedAt;
    bool forgotten = false;

    /// Whether it goes on by itself.
    [[nodiscard]] bool moving() const {
        return state == RolloutState::Running || state == RolloutState::Baking ||
               state == RolloutState::Reverting;
    }

    /// Whether it has its sites to itself.
    [[nodiscard]] bool active() const { return moving() || state == RolloutState::Paused; }

    [[nodiscard]] bool live() const { return !forgotten; }

    bool operator==(const Rollout&) const = default;
};

enum class TargetState { Waiting, Building, Succeeded, Failed, PassedOver, Reverting, Reverted, NotReverted };

constexpr auto enumNames(TargetState) {
    return spelled("waiting", "building", "succeeded", "failed", "passed_over", "reverting", "reverted",
                   "not_reverted");
}

/// One site's part in a rollout. Within a wave, sites are taken in the order of these ids.
struct RolloutTarget {
    TargetId id;
    RolloutId rollout;
    SiteId site;
    std::string branch;
    std::string commit; ///< Only if its rollout has none.
    int wave = 0;
    TargetState state = TargetState::Waiting;
    std::optional<BuildId> build; ///< The latest.
    bool touched = false;         ///< One of its builds has started.
    std::string earlierCommit;    ///< What was live then.
    std::string note;             ///< Its error, or why it was passed over.
    std::optional<Time> forgottenAt;

    [[nodiscard]] bool live() const { return !forgottenAt; }

    bool operator==(const RolloutTarget&) const = default;
};

} // namespace headgate
