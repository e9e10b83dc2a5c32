#pragma once

#include "app/formats/json.h"

namespace headgate {

/// What `headgate status` prints, as JSON text: {"json": what statusJson() gives, "lines": [[name, text]]}.
/// A leader makes it for a front end, which then need not load the state.
std::string describeStatus(const State& state, Time now);

} // namespace headgate
