#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// A rollout tries one site of each kind before the rest of that kind.

/// Tells which targets may start, given those whose kinds are being tried.
class Trials {
public:
    Trials(const State& state, const Rollout& rollout);

    /// Whether the target need wait for no verdict on another site of its kinds.
    [[nodiscard]] bool admit(const RolloutTarget& target) const;
    void noteBegun(const RolloutTarget& target);

private:
    std::map<KindId, int> room_;
};

/// Counts a target's verdict for its kinds. If it is the first of a kind and is not `good`, two more go next.
void noteTrial(Draft& draft, const RolloutTarget& target, bool good);

} // namespace headgate
