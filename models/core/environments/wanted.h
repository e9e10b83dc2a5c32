#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// These functions record what is wanted in an environment. needs.h says what follows from it.

inline bool wantsADeploy(const Environment& environment) {
    return environment.wish == Wish::Commit || environment.wish == Wish::Head;
}

/// Whether the build deploys, or tears down, what is wanted.
bool serves(const Environment& environment, const Build& build);
/// Whether the build stands for a wish. A rebuild, a rollback and a revert make none, and a rollout's build
/// makes one only once it has run.
bool makesAWish(const Build& build);
/// Whether a build may be tried again: its commit is not rejected, and it neither revives an environment that
/// is wanted gone nor tears down one that is wanted again.
bool isStillWanted(const State& state, const Build& build);
/// Makes the build's request the environment's wish.
void wishFor(Environment& environment, const Build& build);

/// Whether an environment of this name would be a preview, and not a branch.
bool wouldBePreview(const State& state, const Site& site, const std::string& branch);
/// Describes an environment that is not kept yet, from its unfinished builds. It has no id.
Environment environmentToBe(const State& state, const Site& site, const std::string& branch);
/// Stores a new environment, and forgets the oldest of its site if that has too many.
const Environment& addEnvironment(Draft& draft, Environment environment);
/// Returns an environment, which is added if it is not kept yet.
const Environment& keepEnvironment(Draft& draft, SiteId site, const std::string& branch);
/// Forgets the environments of a site that has been removed.
void forgetEnvironments(Draft& draft, SiteId site);

/// Records a request that the build now serves. With `anew` it replaces the wish, and otherwise it takes up
/// the wish again if it is for the same.
void noteRequested(Draft& draft, const Build& build, bool anew);
/// Records that a pushed commit is wanted although it is not built, and ends the waiting build that it
/// replaces.
void noteUnbuilt(Draft& draft, Id<Environment> id, const std::string& commit, Fate fate);
/// Records that an environment is no more. Its pin goes with it.
void noteGone(Draft& draft, Id<Environment> id);

} // namespace headgate
