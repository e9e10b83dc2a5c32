#pragma once

#include "models/core/releases/errors.h"
#include "models/core/state/state.h"

namespace headgate {

/// The first of its targets in one state, each with its note.
std::vector<SiteError> notesOf(const State& state, RolloutId rollout, TargetState wanted, std::size_t most);

/// How long it needs from now, if nothing fails and builders are free; none if its gate's rate is 0.
std::optional<Duration> timeLeftOf(const State& state, const Rollout& rollout, Time now);

/// "Shop to 7c1e9aa".
std::string titleOf(const Rollout& rollout);

/// Why it has halted, with the sites that failed and their commonest error.
std::string describeHalt(const State& state, const Rollout& rollout);

} // namespace headgate
