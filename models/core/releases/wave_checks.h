#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// What the verdicts on its sites mean for a rollout.

/// Says why the rollout must halt, or nothing if it need not.
std::string whyHalt(const State& state, const Rollout& rollout);

/// Whether one of its sites waits for an outage to end.
bool meetsAnOutage(const State& state, const Rollout& rollout);

/// Whether it should start no more sites for now, because of an outage or of too many that await a verdict.
bool awaitsVerdicts(const State& state, const Rollout& rollout);

/// Whether its checks have proved nothing, and have three times been unable to tell.
bool cannotBeJudged(const State& state, const Rollout& rollout);

/// Has the good sites of the wave that has baked checked again.
void checkWaveAgain(Draft& draft, const Rollout& rollout);

/// Moves one site of each kind to the front of its class. The targets are in the order of their classes.
void putKindsFirst(const State& state, std::vector<RolloutTarget>& targets, Rollout& rollout);

/// Returns where a failure hurts least: 0 for an unclaimed instance, 1 for a beta or a trial, and 2 for the
/// rest.
int classOf(const State& state, SiteId site);

/// Has some of its last sites looked at, so that its first ones have peers.
void surveyPeers(Draft& draft, const std::vector<RolloutTarget>& targets);

} // namespace headgate
