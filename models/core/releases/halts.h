#pragma once

#include "models/core/commands/context.h"
#include "models/core/environments/errors.h"

namespace headgate {

/// Halts each line of bulk work whose builds have failed three times in a row.
void haltFailingBulkWork(const Context& context);

/// Returns the failures among a run's results.
std::vector<SiteError> failuresOf(const FailureRun& run);

} // namespace headgate
