#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Lets trials expire, and records the removal of those whose app asks for that.
void expireTrials(const Context& context);
/// Cancels the waiting removal of each trial that has since been converted, extended or spared by its app.
void spareTrials(const Context& context);
std::optional<Time> nextExpiry(const State& state);

/// Refuses a policy under which trials would be destroyed sooner, unless that is confirmed. Either way they
/// are listed.
Result<> checkRemovalOfTrials(const Context& context, const App& app, const AppPolicy& before, bool confirmed,
                              Outcome& outcome);

/// Says how a trial stands, as in "expires in 3 days". The text is empty for an instance that never expires.
std::string describeTrial(const State& state, const Instance& instance, Time now);

} // namespace headgate
