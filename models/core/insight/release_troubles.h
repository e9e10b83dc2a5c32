#pragma once

#include "models/core/insight/diagnosis.h"

namespace headgate {

/// Finds halted rollouts and bulk work, failed rollbacks and reverts, and back ends on
/// which most builds fail.
void findFailures(const State& state, Time now, std::vector<Diagnosis>& found);

/// Finds the causes that have spread and by which sites still fail, unless a trouble of a back end tells of
/// them.
void findSpreadCauses(const State& state, Time now, std::vector<Diagnosis>& found);

void findSlowBackends(const State& state, Time now, std::vector<Diagnosis>& found);

void findOldPins(const State& state, Time now, std::vector<Diagnosis>& found);
void findFailedTeardowns(const State& state, Time now, std::vector<Diagnosis>& found);

void findOutages(const State& state, Time now, std::vector<Diagnosis>& found);
void findBadDeploys(const State& state, Time now, std::vector<Diagnosis>& found);

/// Finds commits that have waited an hour for a CI result of which nothing has been heard.
void findSilentCi(const State& state, Time now, std::vector<Diagnosis>& found);
void findLostEvents(const State& state, Time now, std::vector<Diagnosis>& found);

} // namespace headgate
