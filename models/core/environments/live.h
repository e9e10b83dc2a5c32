#pragma once

#include "models/core/state/state.h"

#include <span>

namespace headgate {

// What is live, and what keeps it so.

/// Null until one of its deploys has ended.
const SiteBranch* branchOf(const State& state, SiteId site, const std::string& name);
/// By name.
std::vector<const SiteBranch*> branchesOf(const State& state, SiteId site);
/// Empty if it is not known.
std::string liveCommitOf(const State& state, SiteId site, const std::string& branch);

/// An instance's own branch, the one that is set, the repository's default, or else main or master.
std::string productionBranchOf(const State& state, const Site& site);
/// Whether the last deploy of its production branch failed.
bool isFailing(const State& state, const Site& site);
/// Oldest first. Looks only at branches that are failing.
std::set<SiteId> failingSites(const State& state);

const Control* pinOf(const State& state, const Site& site, const std::string& branch);

/// What halts together: an app's redeploys, a back end's nightlies, a repository's bulk pushes. Empty for
/// other work.
std::string haltSubjectOf(const State& state, const Site& site, const std::string& branch, Source source);
const Control* haltOf(const State& state, const Site& site, const std::string& branch, Source source);

/// The rollout that keeps other bulk work from changing this branch's commit; null if there is none.
const Rollout* holdOn(const State& state, const Site& site, const std::string& branch);
/// What other bulk work builds under that hold; empty if it is not known.
std::string commitUnderHold(const State& state, const Rollout& hold, SiteId site, const std::string& branch,
                            Action action);
/// The control under which a stopped rollout's hold stays; null if there is none.
const Control* holdControlOf(const State& state, RolloutId rollout);

/// A site's parts in rollouts, newest first.
std::vector<const RolloutTarget*> targetsOf(const State& state, SiteId site);
/// The target that waits for this build's result; null if there is none.
const RolloutTarget* targetOf(const State& state, const Build& build);
/// What its next or current build deploys.
const std::string& commitFor(const State& state, const RolloutTarget& target);

/// Whether a later request has given the target's build another commit.
bool hasLostItsBuild(const State& state, const RolloutTarget& target, const Build& build);

/// A rollout's targets in one state, by wave and then in order; at most `most`.
std::vector<TargetId> targetsIn(const State& state, RolloutId rollout, TargetState wanted,
                                std::size_t most = SIZE_MAX);
/// Of one wave, or of all.
int countTargets(const State& state, RolloutId rollout, TargetState wanted, std::optional<int> wave = {});
int countTargets(const State& state, RolloutId rollout);

} // namespace headgate
