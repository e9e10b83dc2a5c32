#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// These functions begin and end the assessments of deploys. The folder checks has what happens in between.

/// Returns where an environment is served, or an empty text if that is not known.
std::string addressOf(const State& state, const Site& site, const std::string& branch);

/// Returns the checks that apply to an environment. `reported` says that it is about to get an address.
std::vector<const Check*> checksOf(const State& state, SiteId site, const std::string& branch,
                                   bool reported = false);

/// Whether a check applies to an environment of this site.
bool applies(const Check& check, const Site& site, bool production, bool hasAddress);

/// An environment's checks run together, at the pace of the slowest.
struct CheckPace {
    Duration every{};
    int passes = 0;
    Duration within{};
};

CheckPace paceOf(const std::vector<const Check*>& checks);

std::vector<const Assessment*> assessmentsOf(const State& state, Id<Environment> environment);

/// Returns the verdict on a successful deploy, as far as it is still known.
CheckVerdict verdictOn(const State& state, const Build& build);

/// Has the site looked at as the build is handed off.
void assessBefore(Draft& draft, const Build& started);

/// What an environment was like before the end of a deploy was recorded in it.
struct BeforeTheEnd {
    bool isNew = true;
    bool failing = false;
    std::string liveCommit;
};

BeforeTheEnd noteBeforeTheEnd(const State& state, const Build& ended);

/// Has a deploy that succeeded checked, and ends the assessments that it overtakes. Returns whether a verdict
/// is to come.
bool assessAfter(Draft& draft, const Build& ended, const BeforeTheEnd& before);

/// Has what is live checked again: once, or until a rollout's build has a verdict. Returns false if no check
/// applies.
bool assessAgain(Draft& draft, const Environment& environment, Stage stage, BuildId build = {});

/// Returns the rollout's target that still awaits this assessment's verdict, or null.
const RolloutTarget* targetAwaiting(const State& state, const Assessment& assessment);

void endAssessment(Draft& draft, Id<Assessment> id);

/// Describes the successful build of an assessment, whose own row has left the state.
Build deployOf(const Environment& environment, const Assessment& assessment);

} // namespace headgate
