#include "models/core/environments/trials.h"

#include "models/core/environments/live.h"

namespace headgate {

namespace {

constexpr std::size_t furtherTrials = 2;

void putNext(Draft& draft, const Rollout& rollout, KindId kind) {
    const State& state = draft.state();
    auto others = targetsIn(state, rollout.id, TargetState::Waiting);
    std::erase_if(others, [&](TargetId id) { return std::ranges::count(state.at(id).kinds, kind) == 0; });
    others.resize(std::min(others.size(), furtherTrials));
    for (const TargetId id : others) {
        draft.edit(id, [&](RolloutTarget& sooner) { sooner.wave = std::min(sooner.wave, rollout.wave); });
    }
    draft.edit(rollout.id, [&](Rollout& suspicious) {
        suspicious.suspects.push_back(kind);
        suspicious.trials.insert(suspicious.trials.end(), furtherTrials, kind);
        std::erase_if(suspicious.nextUp,
                      [&](TargetId id) { return state.at(id).state != TargetState::Waiting; });
        suspicious.nextUp.insert(suspicious.nextUp.end(), others.begin(), others.end());
    });
}

} // namespace

Trials::Trials(const State& state, const Rollout& rollout) {
    if (rollout.trials.empty() || rollout.state == RolloutState::Reverting) {
        return;
    }
    for (const KindId kind : rollout.trials) {
        ++room_[kind];
    }
    for (const TargetState busy : {TargetState::Building, TargetState::Checking}) {
        for (const TargetId id : targetsIn(state, rollout.id, busy)) {
            noteBegun(state.at(id));
        }
    }
}

bool Trials::admit(const RolloutTarget& target) const {
    return std::ranges::all_of(target.kinds,
                               [&](KindId kind) { return !room_.contains(kind) || room_.at(kind) > 0; });
}

void Trials::noteBegun(const RolloutTarget& target) {
    for (const KindId kind : target.kinds) {
        if (const auto found = room_.find(kind); found != room_.end()) {
            --found->second;
        }
    }
}

void noteTrial(Draft& draft, const RolloutTarget& target, bool good) {
    const Rollout& rollout = draft.state().at(target.rollout);
    for (const KindId kind : target.kinds) {
        // In the first wave a failure halts it, and an unproven site is followed by one more in any case.
        const bool triedAgain =
            !good && rollout.wave == 0 && (target.state == TargetState::Failed || rollout.waves > 1);
        if (triedAgain || std::ranges::count(rollout.trials, kind) == 0) {
            continue;
        }
        draft.edit(rollout.id,
                   [&](Rollout& tried) { tried.trials.erase(std::ranges::find(tried.trials, kind)); });
        if (!good && std::ranges::count(rollout.suspects, kind) == 0) {
            putNext(draft, rollout, kind);
        }
    }
}

} // namespace headgate
