#pragma once

#include "models/core/state/state.h"

#include <limits>

namespace headgate {

constexpr int unlimited = std::numeric_limits<int>::max();

/// The origins are listed from weakest to strongest.
enum class Origin { Default, Environment, Setting, Override };

constexpr auto enumNames(Origin) {
    return spelled("default", "environment", "setting", "override");
}

/// The value in force, and where it comes from.
struct Limit {
    int value = 0;
    Origin origin = Origin::Default;
    bool inherited = false; ///< The site has no value of its own, and takes the one for every site.
    std::optional<ControlId> control;
};

/// The stored setting, or a blank one.
Setting settingOf(const State& state, const LimitKey& key);

Limit limitOf(const State& state, const LimitKey& key);
Limit limitOf(const State& state, LimitKind kind, ScopeKind scope, const std::string& name);
/// Returns a limit's overrides, oldest first. The newest counts, and an older one holds again when it ends.
std::vector<const Control*> overridesOf(const State& state, const LimitKey& key);
const Control* overrideOf(const State& state, const LimitKey& key);

/// A site may have a value of its own for these limits.
inline constexpr std::array limitsOfASite{LimitKind::SiteCap, LimitKind::BuildTimeout};

/// Returns every limit that is not set for a single site or team.
std::vector<LimitKey> sharedLimits(const State& state);

/// Names a limit, as in "the global cap" or "the cap of agency/cms".
std::string describe(const LimitKey& key);

/// Says what a limit's number counts, as in "builds at once, all sites together".
std::string_view unitOf(const LimitKey& key);

/// Says where a value comes from, as in "override by ana, 12 min left" or "default site cap".
std::string describeOrigin(const State& state, const Limit& limit, Time now);

/// Whether a limit of this value lets no build start.
constexpr bool blocksEverything(LimitKind kind, int value) {
    using enum LimitKind;
    return value == 0 && (kind == GlobalCap || kind == SiteCap || kind == TeamCap || kind == BackendCap ||
                          kind == GateRate);
}

/// The least and the most that a limit may be set to.
std::pair<int, int> rangeOf(LimitKind limitKind);
Result<> checkLimit(const LimitKey& key, int value);

int globalCap(const State& state);
int siteCap(const State& state, const Site& site);

/// Whether a site takes no more builds. A request can still join one that waits.
bool isAtWaitingLimit(const State& state, SiteId site);

/// Whether the hold after a restore covers this build.
bool isHeldByRestore(const State& state, const Build& build);

/// Whether the hold after a restore covers this instance, which may have become a
/// customer's since the backup.
bool isHeldByRestore(const State& state, const Instance& instance);

/// Returns the limits that are set for one site or one team, in the order of their keys.
std::vector<LimitKey> ownLimits(const State& state);
int teamCap(const State& state, const Team& team);
bool isLending(const State& state);

/// How many bulk builds may be in progress, and how many are.
int bulkCap(const State& state);
int bulkInProgress(const State& state);

struct GateBudget {
    int limit = 0;
    int used = 0;
    std::optional<Time> opensAt; ///< This is set only for a closed gate that time alone will open.

    [[nodiscard]] int left() const { return std::max(0, limit - used); }
};

GateUse useOf(const State& state, Gate gate);
GateBudget budgetOf(const State& state, Gate gate, Time now);

const Control* backlogDrainOf(const State& state, const Scope& scope);
bool isPaused(const State& state, const Scope& scope);

/// The placement points into the build and its site, so it must not outlive them.
Placement placementOf(const State& state, const Build& build);

/// Every scope that covers a build.
std::vector<Scope> scopesOf(const State& state, const Build& build);

} // namespace headgate
