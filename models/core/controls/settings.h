#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// The stored setting, or a blank one.
Setting settingOf(const State& state, const LimitKey& key);

/// Stores an operator's lasting value. `change` completes "ana ...", for whoever edits from a stale value.
void storeSetting(const Context& context, const LimitKey& key, std::optional<int> value,
                  std::string_view change);

} // namespace headgate
