#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Gives a deploy its verdict, with all that follows from it for its environment, its instance and its
/// rollout. The assessment goes on unless it is `final`.
void giveVerdict(const Context& context, const Assessment& assessment, CheckVerdict verdict,
                 const std::string& why, bool final);

/// Rolls back the bad deploys of sites that ask for it, once no newer commit builds there.
void rollBackBadDeploys(const Context& context);

/// Says that an environment fails its checks, and what is being done about it.
std::string describeBadDeploy(const State& state, const Environment& environment, Time now);

} // namespace headgate
