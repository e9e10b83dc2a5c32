#pragma once

#include "models/core/state/draft.h"

namespace headgate {

/// How a rollout's commit stands with the conditions of one of its sites.
struct TargetStanding {
    std::string whyNot;      ///< The site is passed over for this.
    bool needsALook = false; ///< Only its CI is in question, and the forge has not been asked lately.
};

TargetStanding standingWithConditions(const State& state, const Rollout& rollout, const RolloutTarget& target,
                                      Time now);

} // namespace headgate
