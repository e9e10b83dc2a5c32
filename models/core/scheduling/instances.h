#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// An instance's life cycle follows its builds. These do nothing for a site that is not an instance.

void noteRecorded(Draft& draft, const Build& build);
void noteStarted(Draft& draft, const Build& build);

/// `ran` is false for a build that ended while it was waiting.
void noteFinished(Draft& draft, const Build& build, bool ran);

/// Returns a delay of under 180 minutes. One name always gets the same, so a cohort spreads
/// out and stays spread.
Duration jitterOf(std::string_view name);

/// Returns when an instance is due for a redeploy, under its app's present interval. An instance with no such
/// time is due at once, if its app has an interval.
std::optional<Time> nextRedeployOf(const State& state, const Instance& instance);

/// Returns the days between an instance's redeploys, or nothing if it is not redeployed on schedule.
std::optional<int> redeployDaysOf(const App& app, const Instance& instance);

} // namespace headgate
