#pragma once

#include "models/core/commands/context.h"
#include "models/core/state/draft.h"

namespace headgate {

/// Starts every build that may start, in fair order. Only the leader does this.
void startBuilds(const Context& context);

/// Returns a build that the back end never took to its place in the line, and gives back what it used.
void takeBack(Draft& draft, BuildId id);

/// Ends a push whose back end has found none of its site's paths changed.
void skipUnchanged(Draft& draft, BuildId id);

} // namespace headgate
