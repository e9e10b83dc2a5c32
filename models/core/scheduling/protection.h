#pragma once

#include "models/core/commands/context.h"

namespace headgate {

// Self-protection: a back end that refuses builds, or is slow to take them, is given fewer at a time.
// How a build itself ends is never a signal.

/// Notes that a hand-off failed for a temporary reason, which may lower the back end's cap.
void noteStrain(const Context& context, const Build& build, std::string_view symptom);

/// Notes that a hand-off was accepted after `took`. A slow one may lower the back end's cap.
void noteHandOff(const Context& context, const Build& build, Duration took);

/// Raises lowered caps a step at a time.
void recoverBackends(const Context& context);

/// How many builds the back end may have in progress: the operator's cap, or less. Bulk work is cut first.
int effectiveCap(const State& state, const std::string& backend, bool forBulk);

} // namespace headgate
