#pragma once

#include "models/core/base/result.h"
#include "models/core/state/state.h"

namespace headgate {

bool takes(const EventFilter& filter, EventType type);
bool takes(const EventDestination& destination, const Event& event);

/// Refuses a pattern that fits no type of event, and names the types.
Result<> checkEventTypes(const std::vector<std::string>& patterns);

Result<const EventDestination*> destinationNamed(const State& state, const std::string& name);
std::string describe(const EventFilter& filter);

} // namespace headgate
