#pragma once

#include "models/core/draft.h"

namespace headgate {

// An instance's life cycle follows its builds. These do nothing for a site that is not an instance.

void noteRecorded(Draft& draft, const Build& build);
void noteStarted(Draft& draft, const Build& build);

/// `ran` is false for a build that ended while it was waiting.
void noteFinished(Draft& draft, const Build& build, bool ran);

/// How long after a deploy the instance is due again, before jitter; none if it never is.
std::optional<Duration> redeployInterval(const App& app, const Instance& instance);

/// Under 180 minutes, and always the same for one name, so that a cohort spreads out and stays spread.
Duration jitterOf(std::string_view name);

} // namespace headgate
