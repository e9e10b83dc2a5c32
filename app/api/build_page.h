#pragma once

#include "app/net/server/message.h"
#include "models/core/state/state.h"

namespace headgate::http {

/// Makes the page on which a commit's author sees how its build stands. It is public, so it has no line of
/// the log and names no other site. It has no script either.
Response buildPage(const State& state, const Build& build, Time now);

} // namespace headgate::http
