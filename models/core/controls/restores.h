#pragma once

#include "models/core/commands/context.h"
#include "models/core/state/limits.h"

namespace headgate {

// After a restore, what the backup has as waiting may have run since, and what it has as unclaimed may be a
// customer's. A control holds both back, with teardowns and the passes, until an operator ends it.

/// Puts the hold in force, if the database has been restored since the last cycle.
void beginEpoch(const Context& context);

/// Audits a change of server in which the database lost nothing.
void noteSwitchOver(const Context& context);

/// The environments that would be destroyed once the hold ends, as an operator knows them.
std::vector<std::string> teardownsHeldByRestore(const State& state);

/// Asks for confirmation, with the list, if ending the hold would destroy any environment.
Result<> checkTeardownsConfirmed(const State& state, bool confirmed);

std::vector<SiteId> instancesHeldByRestore(const State& state);

/// Does with the held instances what the operator chose. Returns what it did, or asks for the choice.
Result<std::string> settleRestoredInstances(const Context& context, std::optional<RestoredInstances> choice);

} // namespace headgate
