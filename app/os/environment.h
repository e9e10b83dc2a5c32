#pragma once

#include "models/core/base/result.h"
#include "models/core/records/setting.h"

#include <map>

namespace headgate {

/// The limits that this process's environment variables give. They count only while it leads.
Result<std::map<LimitKey, int>> limitsFromEnvironment();

/// None if it is not set. One that is set but empty is refused, like any empty value.
Result<std::optional<std::string>> variableNamed(const char* name);

} // namespace headgate
