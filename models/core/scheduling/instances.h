#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// An instance's life cycle follows its builds. These do nothing for a site that is not an instance.

void noteRecorded(Draft& draft, const Build& build);
void noteStarted(Draft& draft, const Build& build);

/// `ran` is false for a build that ended while it was waiting.
void noteFinished(Draft& draft, const Build& build, bool ran);

/// Under 180 minutes, and always the same for one name, so that a cohort spreads out and stays spread.
Duration jitterOf(std::string_view name);

/// When an instance is due for a redeploy, under its app's interval as it is now. None if it has no such
/// time: then it is due at once, if its app has an interval.
std::optional<Time> nextRedeployOf(const State& state, const Instance& instance);

/// The interval in days; none if there is none.
std::optional<int> redeployDaysOf(const App& app, const Instance& instance);

} // namespace headgate
