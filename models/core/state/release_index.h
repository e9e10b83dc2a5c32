#pragma once

#include "models/core/records/environment.h"
#include "models/core/records/rollout.h"

#include <array>
#include <map>
#include <set>
#include <unordered_map>

namespace headgate {

/// Finds a site's branches, and a rollout's sites by wave and state.
struct ReleaseIndex {
    using Wave = std::array<std::set<TargetId>, allOf<TargetState>().size()>;

    /// Branches are keyed by site, and then by name.
    std::unordered_map<std::int64_t, std::map<std::string, Id<Environment>>> branches;
    std::set<Id<Environment>> failing;
    std::map<RolloutId, std::map<int, Wave>> waves;
    std::set<std::pair<SiteId, TargetId>> targets;
    std::set<RolloutId> holding;

    // Each adds a row, or takes it out.
    void note(const Environment& branch, bool in);
    void note(const Rollout& rollout, bool in);
    void note(const RolloutTarget& target, bool in);
};

} // namespace headgate
