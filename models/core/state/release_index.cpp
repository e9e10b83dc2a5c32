#include "models/core/state/release_index.h"

#include "models/core/base/containers.h"

#include <algorithm>

namespace headgate {

void ReleaseIndex::note(const Environment& branch, bool in) {
    if (!branch.live()) {
        return;
    }
    auto& ofSite = branches[branch.site.value];
    if (in) {
        ofSite[branch.name] = branch.id;
    } else if (ofSite.erase(branch.name) > 0 && ofSite.empty()) {
        branches.erase(branch.site.value);
    }
    if (branch.failing()) {
        setMember(failing, branch.id, in);
    }
}

void ReleaseIndex::note(const Rollout& rollout, bool in) {
    setMember(holding, rollout.id, in && rollout.holding);
}

void ReleaseIndex::note(const RolloutTarget& target, bool in) {
    if (!target.live()) {
        return;
    }
    setMember(targets, {target.site, target.id}, in);
    auto& ofRollout = waves[target.rollout];
    Wave& wave = ofRollout[target.wave];
    setMember(wave.at(static_cast<std::size_t>(target.state)), target.id, in);
    if (std::ranges::all_of(wave, &std::set<TargetId>::empty)) {
        ofRollout.erase(target.wave);
    }
    if (ofRollout.empty()) {
        waves.erase(target.rollout);
    }
}

} // namespace headgate
