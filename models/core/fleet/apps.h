#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Checks and stores an app, new or not.
Result<AppId> storeApp(const Context& context, App app, const LocalBackends& local);

/// Describes a policy, as in "pool of 5, redeployed every 7 days".
std::string describe(const AppPolicy& policy);

} // namespace headgate
