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
    /// The state has no site of these names, but a removed site may have had one.
    std::vector<std::string> siteNames;
    std::vector<BuildFilter> filters; ///< The latest `mostAtOnce` finished builds that match each.

    void add(const State& state, const Command& command);
    /// Asks for the removed site of this name, unless a live one has it.
    void addSite(const State& state, const std::string& name);
    void addBranch(const State& state, const std::string& key, const std::string& branch,
                   const std::string& commit);

    [[nodiscard]] bool empty() const {
        return builds.empty() && entries.empty() && requestKeys.empty() && branches.empty() &&
               references.empty() && answerKeys.empty() && filters.empty() && siteNames.empty();
    }
};

/// The answer to a HistoryRequest.
struct HistoryRows {
    Table<Site> removedSites; ///< These sites were asked for by name, or belong to `builds` or `answers`.
    Table<Instance> removedInstances;
    Table<Build> builds;
    /// These are the `builds` whose branch has a successful build of a later request.
    std::set<BuildId> superseded;
    Table<AuditEntry> entries;
    Table<Control> controls; ///< These are the controls that `entries` name.
    /// Requests are found by their key. Their builds are among `builds`.
    std::map<std::string, Request> requests;
    Table<Delivery> deliveries;       ///< These are the latest deliveries of each branch.
    std::set<std::string> references; ///< These are the requested references that a stored build has.
    Table<KeptAnswer> answers;        ///< The answers' builds are among `builds`.
};

/// The keys of the repositories that a webhook may be about, by any of its names or by its forge's id.
std::set<std::string> repositoryKeysOf(const State& state, const Push& push);

/// The host of a webhook's repository; empty if it names none.
std::string hostOf(const Push& push);

/// Returns the keys that a webhook's repository has now.
std::set<std::string> currentKeysOf(const Push& push);

} // namespace headgate
