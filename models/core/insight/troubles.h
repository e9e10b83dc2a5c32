#pragma once

#include "models/core/insight/diagnosis.h"

namespace headgate {

/// A trouble with what operators have done about it.
struct TroubleView : Diagnosis {
    std::optional<Alert> alert; ///< A scheduler adds it within seconds. Its id is the trouble's.
    bool snoozed = false;
    /// This says who deals with it, or who has snoozed it and why. It is empty if nobody has.
    std::string care;
};

/// Returns what is wrong now, the worst first, and last what is snoozed.
std::vector<TroubleView> troublesOf(const State& state, Time now);

} // namespace headgate
