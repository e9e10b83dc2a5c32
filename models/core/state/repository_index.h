#pragma once

#include "models/core/records/rows.h"

#include <set>

namespace headgate {

/// Finds sites, repositories, pull requests and commit statuses by the names that forges use.
struct RepositoryIndex {
    /// A site is listed only if it was given a repository, or told to follow its own name.
    std::map<std::string, std::set<SiteId>> sites;
    /// Renamed sites are keyed by the name that their platform knows.
    std::map<std::string, SiteId> renamedSites;
    std::map<std::string, Id<Repository>> byKey;
    std::map<std::string, std::set<Id<Repository>>> byOrigin;
    std::map<std::pair<Id<Repository>, std::string>, Id<BranchHead>> heads;
    std::map<std::pair<Id<Repository>, std::string>, Id<PullRequest>> pullRequests;
    /// Commits are listed by the short form of their hash, so that any longer form finds them.
    std::set<std::tuple<Id<Repository>, std::string, Id<KnownCommit>>> commits;
    std::map<std::pair<SiteId, std::string>, Id<CommitStatus>> statusesByCommit;
    std::map<BuildId, std::set<Id<CommitStatus>>> statusesByBuild;

    // Each adds a row, or takes it out.
    void note(const Site& site, bool in);
    void note(const Repository& repository, bool in);
    void note(const BranchHead& head, bool in);
    void note(const KnownCommit& commit, bool in);
    void note(const PullRequest& pull, bool in);
    void note(const CommitStatus& status, bool in);
};

} // namespace headgate
