#pragma once

#include "models/core/environments/errors.h"
#include "models/core/insight/views.h"
#include "models/core/state/state.h"

namespace headgate {

/// A rollout at a glance.
struct RolloutView {
    Rollout rollout;
    std::string title;
    std::string standing;                ///< This reads like "Wave 2 of 3: 14 of 30 done".
    std::vector<std::vector<int>> waves; ///< Each wave has a count of its targets for each TargetState.
    std::vector<SiteError> failures;     ///< Each list of sites has only the first 100.
    std::vector<SiteError> passedOver;
    std::vector<SiteError> notReverted;
    std::vector<SiteError> unproven;
    std::optional<Time> endsAt; ///< The rollout ends at this time if it goes on and nothing fails.
    std::optional<ControlId> hold;

    /// These count the targets of one wave, or of all waves.
    [[nodiscard]] int count(TargetState state, std::optional<int> wave = {}) const;
    [[nodiscard]] int targets(std::optional<int> wave = {}) const;
    /// Sums up a wave, as in "30 sites · 14 succeeded, 3 failed, 1 building".
    [[nodiscard]] std::string describeWave(int wave) const;
};

RolloutView viewOf(const State& state, const Rollout& rollout, Time now);

/// Where a rollout stands, in a line.
std::string standingOf(const State& state, const Rollout& rollout, Time now);

/// What is happening on a branch, in a line: its pin, its unfinished build, or its failure. Empty if nothing
/// is.
std::string activityOn(const State& state, const Environment& branch);

/// Returns a branch's live commit with its subject, or "unknown", or "nothing" if no deploy has succeeded.
std::string describeLive(const State& state, const Environment& branch);

/// Lists a site's facts, as in "team parks · cap 2 · overlap wait · time-out 45 min · back end
/// local · parks/trails".
std::string factsOf(const SiteView& view);

/// Whether a site in this state is still on the release that is being reverted, which is no success any more.
bool awaitsRevert(const Rollout& rollout, TargetState state);

std::string inWords(const Rollout& rollout, TargetState state);

} // namespace headgate
