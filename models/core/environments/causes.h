#pragma once

#include "models/core/state/draft.h"

namespace headgate {

/// Records the cause of a failure on the build and on the environment that it has failed, and returns it.
const Cause& noteCause(Draft& draft, const Build& failed, bool wasFailing);

/// Returns the cause of this shape, or null.
const Cause* causeWithShape(const State& state, const std::string& shape);

/// Returns the environments whose last deploy failed by a cause.
std::vector<const Environment*> failingBy(const State& state, Id<Cause> cause);

/// Returns the productions that have failed by a cause since it began to spread, and still fail.
std::vector<const Environment*> failingInItsSpread(const State& state, const Cause& cause);

/// If the build was retried ahead of the others of its cause, lets those go, or ends the order.
void noteRetryEnded(Draft& draft, const Build& build);

} // namespace headgate
