#pragma once

#include "models/core/commands/context.h"

namespace headgate {

constexpr Duration alertPeriod = 5s;
constexpr Duration raiseAfter = 15s;
constexpr Duration clearAfter = 5min;

/// Raises an alert for each trouble that has lasted `raiseAfter`, and ends it once it has been absent for
/// `clearAfter`.
void reviewAlerts(const Context& context);

} // namespace headgate
