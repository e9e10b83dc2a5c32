#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// What an environment needs next.
enum class Need {
    Nothing,  ///< It is as wanted.
    Time,     ///< A build of it is unfinished, or its teardown backs off.
    Deploy,   ///< What is wanted must be requested.
    Teardown, ///< Its teardown must be requested.
    Person,   ///< It stays behind, for the reason that its fate gives, until someone acts or pushes.
};

/// Compares what is wanted in an environment with what is there.
Need needOf(const State& state, const Environment& environment, Time now);

/// Gives each environment that the draft has touched, or whose teardown is due again, what it needs.
void convergeEnvironments(const Context& context);

/// Says what will be deployed to a branch, in a sentence.
std::string describeNextDeploy(const State& state, const Environment& environment, Time now);

} // namespace headgate
