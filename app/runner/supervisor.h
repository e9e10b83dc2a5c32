#pragma once

#include "app/runner/spool.h"

namespace headgate {

/// Runs a command in a process group of its own, logs its output, and ends the whole group when the
/// command exits or a stop is requested. Returns once no process of the group is left.
Spool::Result supervise(const Spool& spool, char* const* command);

} // namespace headgate
