#pragma once

#include "models/core/commands/context.h"
#include "models/core/environments/errors.h"

namespace headgate {

/// Moves every rollout on: halts it, ends a wave or a bake, and records the next few builds.
void advanceRollouts(const Context& context);

/// Takes back the builds of a rollout that have not started.
void withdrawWaiting(Draft& draft, RolloutId id);

/// Keeps the hold of a rollout that has stopped short in force, as a control.
void keepHold(const Context& context, RolloutId id, std::string_view reason);

/// Says why a rollout leaves this branch alone for now. The text is empty if it does not.
std::string whyPassedOver(const State& state, SiteId site, const std::string& branch, bool reverting = false);

/// Returns how many of a rollout's builds may fail before it halts.
int allowedFailures(const State& state, const Rollout& rollout);

/// Lists the sites that a new revert will pass over, and the controls that will hold it.
std::vector<std::string> outlookOfRevert(const Context& context, const Rollout& rollout);

} // namespace headgate
