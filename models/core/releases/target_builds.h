#pragma once

#include "models/core/commands/context.h"

namespace headgate {

// These functions record and take back the builds of a rollout's targets, both on the way out and back.

/// Bounds the work of one cycle.
constexpr std::size_t mostTargetsACycle = 400;

bool isReverting(const Rollout& rollout);

/// Says why a rollout leaves this branch alone for now. The text is empty if it does not.
std::string whyPassedOver(const State& state, SiteId site, const std::string& branch, bool reverting = false);

/// The same for one of a rollout's targets, which may also have been given another commit meanwhile.
std::string whyNotTakenBy(const State& state, const Rollout& rollout, const RolloutTarget& target);

/// Drops the targets whose builds are no longer theirs, and takes back those of sites that are held. Returns
/// how many builds wait.
int reviewBuilds(Draft& draft, const Rollout& rollout);

/// Records builds for up to `room` of these targets: first those whose site is idle, so that a busy one holds
/// up no other.
void takeTargets(const Context& context, const Rollout& rollout, const std::vector<TargetId>& candidates,
                 int room);

/// Takes back the builds of a rollout that have not started.
void withdrawWaiting(Draft& draft, RolloutId id);

} // namespace headgate
