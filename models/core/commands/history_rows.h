#pragma once

#include "models/core/commands/commands.h"
#include "models/core/commands/selection.h"
#include "models/core/state/state.h"

namespace headgate {

/// The history that some commands refer to. The core does no I/O, so it is fetched for them first.
struct HistoryRequest {
    std::vector<BuildId> builds;
    std::vector<AuditId> entries;
    std::vector<std::string> requestKeys;
    /// A branch's latest deliveries, and any older ones that mention the commit.
    std::set<std::tuple<Id<Repository>, std::string, std::string>> branches;
    std::vector<std::string> references;
    std::vector<std::string> answerKeys;
    std::vector<std::string> siteNames; ///< That the state does not have, but a removed site may.
    /// The latest finished builds that started, of each of these branches.
    std::set<std::pair<SiteId, std::string>> deploys;
    std::vector<BuildFilter> filters; ///< The latest `mostAtOnce` finished builds that match each.

    void add(const State& state, const Command& command);
    /// Asks for the removed site of this name, unless a live one has it.
    void addSite(const State& state, const std::string& name);
    void addBranch(const State& state, const std::string& key, const std::string& branch,
                   const std::string& commit);

    [[nodiscard]] bool empty() const {
        return builds.empty() && entries.empty() && requestKeys.empty() && branches.empty() &&
               references.empty() && answerKeys.empty() && filters.empty() && deploys.empty() &&
               siteNames.empty();
    }
};

/// The answer to a HistoryRequest.
struct HistoryRows {
    Table<Site> removedSites; ///< Those that were asked for by name, and those of `builds` and `answers`.
    Table<Instance> removedInstances;
    Table<Build> builds;
    std::set<BuildId>
        superseded; ///< Those of `builds` whose branch has a successful build of a later request.
    Table<AuditEntry> entries;
    Table<Control> controls;                 ///< Those that `entries` name.
    std::map<std::string, Request> requests; ///< By key. Their builds are among `builds`.
    Table<Delivery> deliveries;              ///< The latest of each branch.
    std::set<std::string> references;        ///< Those that a build has.
    Table<KeptAnswer> answers;               ///< Their builds are among `builds`.
};

/// The keys of the repositories that a webhook may be about, by any of its names or by its forge's id.
std::set<std::string> repositoryKeysOf(const State& state, const Push& push);

/// The host of a webhook's repository; empty if it names none.
std::string hostOf(const Push& push);

/// The keys under which its repository goes now.
std::set<std::string> currentKeysOf(const Push& push);

} // namespace headgate
