#pragma once

#include "models/core/state/state.h"

#include <span>

namespace headgate {

// These functions tell which commit is live, and which pins, halts and holds keep it so.

/// Returns a site's branch or preview. Production and previews are kept from their first request, and other
/// branches from the end of their first deploy. Until then this returns null.
inline const Environment* environmentOf(const State& state, SiteId site, const std::string& name) {
    return state.environment(site, name);
}

/// Returns a site's environments, ordered by name. Those that have been torn down count only if `orGone`.
std::vector<const Environment*> environmentsOf(const State& state, SiteId site, bool orGone = false);
/// Returns the unfinished deploys and teardowns of a branch: first those in progress, and last a parked one.
boost::container::small_vector<const Build*, 2> unfinishedOn(const State& state, SiteId site,
                                                             const std::string& branch);
/// Returns the commit that is live on a branch, or an empty text if that is not known.
std::string liveCommitOf(const State& state, SiteId site, const std::string& branch);

/// Returns the policy of an instance's app, or null for a site that is no instance.
const AppPolicy* policyOver(const State& state, const Site& site);

/// Returns a site's production branch. That is an instance's own branch, else the one that is set, else the
/// repository's default, else main or master.
std::string productionBranchOf(const State& state, const Site& site);
/// Whether the last deploy of a site's production branch failed.
bool isFailing(const State& state, const Site& site);
/// Returns the failing sites, oldest first. It looks only at failing branches, so healthy sites cost nothing.
std::set<SiteId> failingSites(const State& state);

const Control* pinOf(const State& state, const Site& site, const std::string& branch);

/// Names the line of work that halts together: an app's redeploys, a team's nightlies on one back end, or the
/// bulk pushes to one branch of a repository. Other work has an empty name.
std::string haltSubjectOf(const State& state, const Site& site, const std::string& branch, Source source);
const Control* haltOf(const State& state, const Site& site, const std::string& branch, Source source);

/// The rollout that keeps other bulk work from changing this branch's commit; null if there is none.
const Rollout* holdOn(const State& state, const Site& site, const std::string& branch);
/// The control under which a stopped rollout's hold stays; null if there is none.
const Control* holdControlOf(const State& state, RolloutId rollout);

/// Returns a site's targets in all rollouts, newest first.
std::vector<const RolloutTarget*> targetsOf(const State& state, SiteId site);
/// The target that waits for this build's result; null if there is none.
const RolloutTarget* targetOf(const State& state, const Build& build);
/// Returns the commit that a target's next or current build deploys.
const std::string& commitFor(const State& state, const RolloutTarget& target);

/// Whether a later request has given the target's build another commit.
bool hasLostItsBuild(const State& state, const RolloutTarget& target, const Build& build);

/// A rollout's targets in one state, by wave and then in order; at most `most`.
std::vector<TargetId> targetsIn(const State& state, RolloutId rollout, TargetState wanted,
                                std::size_t most = SIZE_MAX);
/// Counts a rollout's targets in one state, in one wave or in all.
int countTargets(const State& state, RolloutId rollout, TargetState wanted, std::optional<int> wave = {});
int countTargets(const State& state, RolloutId rollout);

} // namespace headgate
