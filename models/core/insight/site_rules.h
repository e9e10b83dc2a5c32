#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// Says which pushes a site builds, and what its production asks of a commit.
std::string describePushRules(const State& state, const Site& site);

/// Describes each pause and open window that covers a site.
std::vector<std::string> describeHoldsOn(const State& state, const Site& site, Time now);

} // namespace headgate
