#pragma once

#include "models/core/commands/context.h"
#include "models/core/state/limits.h"

namespace headgate {

/// Stores an operator's lasting value. `change` completes "ana ...", for whoever edits from a stale value.
void storeSetting(const Context& context, const LimitKey& key, std::optional<int> value,
                  std::string_view change);

} // namespace headgate
