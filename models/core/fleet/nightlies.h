#pragma once

#include "models/core/fleet/passes.h"

namespace headgate {

/// Returns the time of a daily run after now. Each local day has exactly one.
Time nextDaily(const Context& context, const Cadence& cadence);
/// Checks a site's or an app's own nightly time, and returns its next run. There is none without such a time.
Result<std::optional<Time>> nextNightly(const Context& context, const std::string& at,
                                        const std::string& zone);

std::string runNightlyPass(const Context& context, PassLog& log);
/// Records the nightlies of the sites and apps whose own time has come.
void runOwnNightlies(const Context& context);

} // namespace headgate
