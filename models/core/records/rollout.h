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

/// Numbers the kinds of site in one rollout: its back ends, teams, sets of variables and starting commits.
using KindId = Id<struct KindOfSite>;

/// Takes one release to a fixed set of sites, in waves.
struct Rollout {
    RolloutId id;
    std::string name; ///< A rollout is named after its app, or its selection of sites.
    std::optional<AppId> app;
    std::string commit; ///< The commit is empty if each target has its own, or builds its head.
    /// A new instance gets this commit during the rollout. It is empty if it is not known.
    std::string goodCommit;
    std::vector<Id<struct Repository>> resolving; ///< The forges have yet to tell these repositories' heads.
    int waves = 0;
    Duration bake{};
    std::optional<int> maxFailures;
    std::optional<int> rate; ///< The rate is in starts an hour. Without one, the redeploy gate decides.
    std::optional<Duration> usualTime; ///< A deploy of one of the rollout's sites usually takes this long.
    std::string owner;
    std::string reason;
    Time startedAt;
    std::int64_t order = 0; ///< Requests with this id or a higher one were made after the rollout began.

    RolloutState state = RolloutState::Running;
    int wave = 0;               ///< Waves are counted from 0.
    std::optional<Time> nextAt; ///< The end of the bake, or the earliest next start.
    int excused = 0;            ///< The failures that an operator had seen when resuming it.
    std::string why;            ///< This says why the rollout halted, or paused itself.
    bool holding = true;        ///< No other bulk work may carry a new commit to its sites.
    std::optional<Time> endedAt;
    bool forgotten = false;
    /// It only takes sites back from its commit. It holds nothing, because that commit is rejected there.
    bool onlyReverts = false;
    bool approved = false;     ///< Whoever started it has approved its commit for all its sites.
    bool onlyRebuilds = false; ///< It builds each target's live commit again, to give it changed variables.
    std::vector<ControlId> waitsFor; ///< These pauses and windows hold some of its sites.

    // These count since it began, or was last resumed.
    int bad = 0;
    int unknown = 0;
    std::vector<Id<struct Cause>>
        newCauses; ///< Each failure whose cause the week before had not seen adds it here.

    /// A kind is listed once for each verdict that the rest of its sites wait for.
    std::vector<KindId> trials;
    std::vector<KindId> suspects; ///< The first site of each of these kinds was not good.
    std::vector<TargetId> nextUp; ///< These go before all others.
    bool checkedAgain = false;    ///< The sites of the wave that is baking have been checked again.

    /// Whether the rollout goes on without an operator.
    [[nodiscard]] bool moving() const {
        return state == RolloutState::Running || state == RolloutState::Baking ||
               state == RolloutState::Reverting;
    }

    /// Whether the rollout has its sites to itself, so that another one over them is refused.
    [[nodiscard]] bool active() const { return moving() || state == RolloutState::Paused; }

    [[nodiscard]] bool live() const { return !forgotten; }

    bool operator==(const Rollout&) const = default;
};

enum class TargetState {
    Waiting,
    Building,
    Succeeded,
    Failed,
    PassedOver,
    Reverting,
    Reverted,
    NotReverted,
    Held,     ///< A pause or a window holds its site, so others go first.
    Checking, ///< It is deployed, and awaits its verdict.
    Unproven, ///< It is deployed, and its verdict is unknown.
};

constexpr auto enumNames(TargetState) {
    return spelled("waiting", "building", "succeeded", "failed", "passed_over", "reverting", "reverted",
                   "not_reverted", "held", "checking", "unproven");
}

/// One site's part in a rollout. Within a wave, sites are taken in the order of these ids.
struct RolloutTarget {
    TargetId id;
    RolloutId rollout;
    SiteId site;
    std::string branch;
    std::string commit; ///< A target has a commit only if its rollout has none.
    int wave = 0;
    TargetState state = TargetState::Waiting;
    std::optional<BuildId> build; ///< This is the target's latest build.
    bool touched = false;         ///< One of its builds has started.
    std::string earlierCommit;    ///< This commit was live when the target's first build started.
    std::string note;             ///< The note gives the target's error, or why it is held or passed over.
    std::vector<KindId> kinds;    ///< Only those that had to be tried are listed.
    std::optional<Time> forgottenAt;

    [[nodiscard]] bool live() const { return !forgottenAt; }

    bool operator==(const RolloutTarget&) const = default;
};

} // namespace headgate
