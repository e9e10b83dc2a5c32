#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Stops the deploys that a branch has in progress, except other people's.
void stopDeploys(const Context& context, SiteId site, const std::string& branch, const std::string& why);

/// Wants an environment gone, and ends its deploys. If anything may have reached its platform, this requests
/// a teardown and returns it.
Result<std::optional<BuildId>> wantGone(const Context& context, const Environment& environment, Source source,
                                        const std::string& why);
/// Lists a closed preview for a person to tear down, and cancels its waiting deploys.
void leaveOver(Draft& draft, const Environment& preview);

} // namespace headgate
