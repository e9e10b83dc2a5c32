#pragma once

#include "models/core/commands/context.h"
#include "models/core/environments/errors.h"

namespace headgate {

/// Moves every rollout on: halts it, ends a wave or a bake, and records the next few builds.
void advanceRollouts(const Context& context);

/// Writes an entry about a rollout to the audit log. `what` follows its name.
void auditRollout(const Context& context, const Rollout& rollout, const std::string& action,
                  const std::string& what);

/// Keeps the hold of a rollout that has stopped short in force, as a control.
void keepHold(const Context& context, RolloutId id, std::string_view reason);

/// Returns how many of a rollout's builds may fail before it halts.
int allowedFailures(const State& state, const Rollout& rollout);

} // namespace headgate
