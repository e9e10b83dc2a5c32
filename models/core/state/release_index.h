#pragma once

#include "models/core/records/cause.h"
#include "models/core/records/check.h"
#include "models/core/records/environment.h"
#include "models/core/records/fleet.h"
#include "models/core/records/proposal.h"
#include "models/core/records/rollout.h"
#include "models/core/records/site.h"
#include "models/core/records/variable.h"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <map>
#include <set>

namespace headgate {

/// Finds a site's environments and variables, and a rollout's sites by wave and state.
struct ReleaseIndex {
    using Wave = std::array<std::set<TargetId>, allOf<TargetState>().size()>;

    /// An environment is found by the hash of its name, which takes less room than the name.
    using Environments = boost::container::small_vector<std::pair<std::size_t, Id<Environment>>, 1>;

    boost::unordered_flat_map<std::int64_t, Environments> environments; ///< They are keyed by site.
    std::set<std::pair<Time, Id<Environment>>> teardownRetries;
    int withRejections = 0; ///< While no environment has a rejection, no start has to look for one.
    std::set<Id<Environment>> failedTeardowns;
    std::set<Id<Environment>> failing;
    std::set<Id<Environment>> well;
    std::map<Id<Cause>, std::set<Id<Environment>>> failingBy;
    std::set<Id<Cause>> beingRetried;
    std::set<std::pair<Id<Environment>, Id<Assessment>>> assessments;
    std::set<Id<Assessment>> outages;
    std::set<Id<Assessment>> dueARollback;
    std::map<RolloutId, std::map<int, Wave>> waves;
    std::set<std::pair<SiteId, TargetId>> targets;
    std::set<RolloutId> holding;
    std::map<VariableOwner, std::vector<Id<Variable>>> variables;
    std::map<std::string, int> secretsByKey;
    int withConditions = 0; ///< While no site or app has a condition, no start has to look for one.
    std::set<std::pair<SiteId, Id<Proposal>>> proposals;
    std::set<std::pair<SiteId, Id<Proposal>>>
        proposalsAfter; ///< These are ordered by the site that they follow.
    std::set<std::pair<Time, SiteId>> siteNightlies;
    std::set<std::pair<Time, AppId>> appNightlies;
    std::set<std::pair<Time, Id<Instance>>> expiring;
    /// These trials have expired, and no removal has been recorded for them.
    std::map<AppId, std::set<std::pair<Time, Id<Instance>>>> expired;
    std::set<Id<Instance>> expiredAndGoing;

    // Each adds a row, or takes it out.
    void note(const Environment& environment, bool in);
    void note(const Assessment& assessment, bool in);
    void note(const Cause& cause, bool in);
    void note(const Rollout& rollout, bool in);
    void note(const RolloutTarget& target, bool in);
    void note(const Variable& variable, bool in);
    void note(const Proposal& proposal, bool in);
    void note(const Site& site, bool in);
    void note(const App& app, bool in);
    void note(const Instance& instance, bool in);
};

} // namespace headgate
