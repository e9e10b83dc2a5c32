#pragma once

#include "models/core/environments/errors.h"
#include "models/core/state/state.h"

namespace headgate {

/// Returns up to `most` of a rollout's targets in one state, each with its note.
std::vector<SiteError> notesOf(const State& state, RolloutId rollout, TargetState wanted, std::size_t most);

/// Returns how long a rollout still needs if nothing fails and builders are free. A gate with a rate of 0, or
/// a pause that it must outwait and that has no end, gives no answer.
std::optional<Duration> timeLeftOf(const State& state, const Rollout& rollout, Time now);

/// Returns a title such as "Shop to 7c1e9aa".
std::string titleOf(const Rollout& rollout);

/// Says why a rollout has halted, with the sites that failed and their commonest error.
std::string describeHalt(const State& state, const Rollout& rollout);

} // namespace headgate
