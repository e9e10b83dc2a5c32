#pragma once

#include "models/core/state/state.h"

namespace headgate {

// The rest of the fleet is the control group that tells a bad release from an outage.

/// Chooses up to five productions of the same back end that were well, and have had no deploy since this one
/// began. Other commits and different teams are preferred, and each round gets fresh ones.
std::vector<Id<Environment>> choosePeers(const State& state, const Assessment& assessment);

/// Whether its back end has three productions or more, and all of them are failing checks that have no
/// verdict yet.
bool failsWithItsWholeBackend(const State& state, const Assessment& assessment);

const std::string& backendOf(const State& state, const Assessment& assessment);

} // namespace headgate
