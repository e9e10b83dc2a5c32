#pragma once

#include "models/core/commands/context.h"

namespace headgate {

// A site that a window or a pause holds gives its place in a rollout to one that can go.

/// Returns the pause or window that holds a target's site, its team or its back end, or null. One that holds
/// every site does not count, because no other could take the target's place.
const Control* holdOfTarget(const State& state, const RolloutTarget& target);
/// Returns the pause or window that holds all of a rollout's builds, or null.
const Control* holdOfAll(const State& state, const Rollout& rollout);

void holdTarget(Draft& draft, TargetId id, const Control& hold);
/// Lets the targets go on whose holds have ended.
void releaseTargets(Draft& draft, const Rollout& rollout);
/// Swaps held targets of the present wave with waiting ones of later waves. Returns whether it swapped any.
bool swapHeldTargets(Draft& draft, const Rollout& rollout);
/// Passes over the held targets whose pause has no end.
void passOverEndlessHolds(Draft& draft, const Rollout& rollout);

/// Returns what a rollout waits for besides its builds, the latest to end first. One with no end is the
/// latest.
std::vector<const Control*> holdsOf(const State& state, const Rollout& rollout);

} // namespace headgate
