#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// Why an environment is not as wanted.
struct Behind {
    /// The code is that of a reason to wait, or else building, failed, cancelled, skipped, rejected or
    /// leftover.
    std::string_view code;
    std::string text;
    std::optional<BuildId> build; ///< This build is under way, or has failed.
    bool needsAPerson = false;
};

/// Whether an environment is not as wanted. This is quick enough to ask of every environment.
inline bool isBehind(const Environment& environment) {
    return environment.fate != Fate::Met || !environment.skippedCommit.empty();
}

/// With `confined`, a reason that could name another site is put in public words.
std::optional<Behind> whyBehind(const State& state, const Environment& environment, Time now,
                                bool confined = false);

/// Returns the commit that should be live. It is empty for a head that is not known, and after a close.
inline const std::string& wantedCommitOf(const Environment& environment) {
    return environment.fate == Fate::Met && !environment.skippedCommit.empty()
               ? environment.skippedCommit.str()
           : environment.wish == Wish::Nothing ? environment.liveCommit()
                                               : environment.wantedCommit.str();
}

/// Returns all of a site's environments by name, also those that so far have only an unfinished build.
std::vector<Environment> allEnvironmentsOf(const State& state, const Site& site);

/// An environment with its references spelled out.
struct EnvironmentView {
    Environment environment;
    std::string site;
    bool production = false;
    CommitFacts live;
    CommitFacts wanted;
    std::optional<Behind> behind;
    std::optional<ControlId> pin;
    std::string url;
    bool beingChecked = false; ///< A check that someone asked for has not ended.
    bool outdated = false;
};

EnvironmentView viewOf(const State& state, const Environment& environment, Time now, bool confined);

struct DeploymentView {
    Deployment deployment;
    CommitFacts facts;
    bool live = false;
    bool rejected = false;
    bool kept = false;
};

std::vector<DeploymentView> deploymentsOf(const State& state, const Environment& environment);

} // namespace headgate
