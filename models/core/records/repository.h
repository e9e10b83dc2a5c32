#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// A forge as the leader last described it. Its address and its token stay in local configuration.
struct Forge {
    Id<Forge> id;
    std::string name;
    std::string kind;
    std::string host; ///< The host is empty for a folder on the leader's machine.
    bool takesStatuses = false;
    std::string fault;
    /// A remark tells operators, for example, that the forge is polled less often than was asked.
    std::string remark;
    bool configured = true;

    bool operator==(const Forge&) const = default;
};

/// What is known of the repository that some sites name in one way.
struct Repository {
    Id<Repository> id;
    std::string key; ///< The key is the name that the sites use, in lower case.
    // These come from the latest delivery. They stay the same when the repository is renamed or transferred.
    std::string forgeKind;
    std::string host;
    std::string forgeId;
    std::string defaultBranch;
    std::string forge;               ///< The repository was last looked at on this forge.
    std::optional<Time> firstLookAt; ///< When all its heads were last recorded without building any.
    int doubts = 0;                  ///< Deliveries since the last look whose order could not be told.
    /// Its open pull requests were last recorded in this epoch. In any other, a look only records them.
    std::optional<std::int64_t> pullsEpoch;
    int commitsKept = 0; ///< So many of its KnownCommits were still needed when they were last counted.

    [[nodiscard]] std::string origin() const { return forgeId.empty() ? "" : host + ' ' + forgeId; }

    bool operator==(const Repository&) const = default;
};

/// The commit last dealt with on one branch of a repository.
struct BranchHead {
    Id<BranchHead> id;
    Id<Repository> repository;
    std::string branch;
    std::string commit; ///< The commit is empty for a deleted branch that a site builds at night.
    std::optional<Time> forgottenAt;

    [[nodiscard]] bool live() const { return !forgottenAt; }

    bool operator==(const BranchHead&) const = default;
};

/// A commit as people know it. Any part may be empty.
struct CommitFacts {
    std::string subject;
    std::string author;
    std::string link;

    bool operator==(const CommitFacts&) const = default;
};

enum class CiState { Green, Pending, Red };

constexpr auto enumNames(CiState) {
    return spelled("green", "pending", "red");
}

/// What one job or context of someone else's CI last said of a commit.
struct CiResult {
    std::string name;
    CiState state = CiState::Pending;
    Time at; ///< This time is by the forge's clock, in whole seconds.
    std::int64_t serial =
        0; ///< A webhook's id for it, which rises. It is 0 after a look, whose ids may be others.

    bool operator==(const CiResult&) const = default;
};

/// A commit that a delivery or a look has described. It is kept while an environment or a build names it.
struct KnownCommit {
    Id<KnownCommit> id;
    Id<Repository> repository;
    std::string hash;
    CommitFacts facts;
    /// If each commit of the push that brought it has a skip marker, this lists the markers of each.
    std::vector<std::string> markers;
    std::string markedFrom;   ///< That push began at this commit.
    std::vector<CiResult> ci; ///< Only the results that some site requires are kept.
    int ciDoubts = 0; ///< Since the last look, the forge's word on its CI has been asked for so often.
    std::optional<Time> ciLookedAt;
    std::optional<Time> forgottenAt;

    [[nodiscard]] bool live() const { return !forgottenAt; }

    bool operator==(const KnownCommit&) const = default;
};

/// A pull request of a repository whose sites have previews.
struct PullRequest {
    Id<PullRequest> id;
    Id<Repository> repository;
    int number = 0;
    std::string title;
    std::string headBranch;
    std::string headCommit;
    std::string baseBranch;
    std::string baseCommit; ///< This commit is empty if the forge does not name it.
    bool open = true;
    bool fromFork = false; ///< Someone who may not write to the repository could have made it.
    Time changedAt;        ///< This time is by the forge's clock.

    /// Returns the name of the branch that the pull request is built as.
    [[nodiscard]] std::string branch() const { return "pr-" + std::to_string(number); }

    [[nodiscard]] bool live() const { return open; }

    bool operator==(const PullRequest&) const = default;
};

enum class CommitState { Waiting, Running, Succeeded, Failed, Cancelled, Replaced };

constexpr auto enumNames(CommitState) {
    return spelled("waiting", "running", "succeeded", "failed", "cancelled", "replaced");
}

/// The newest thing to tell a commit's author about one site. The rows that are not delivered are a queue.
struct CommitStatus {
    Id<CommitStatus> id;
    SiteId site;
    BuildId build;
    std::string forge;
    std::string repository;
    std::string context;
    std::string branch;
    std::string commit;
    CommitState state = CommitState::Waiting;
    std::string text;
    std::string link;
    Time at;
    int revision = 0;
    bool delivered = false;
    bool linksToSite = false; ///< `link` is the address of the deployed site.

    [[nodiscard]] bool isFinal() const { return state > CommitState::Running; }

    [[nodiscard]] bool live() const { return !delivered || !isFinal(); }

    bool operator==(const CommitStatus&) const = default;
};

} // namespace headgate
