#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/repository.h"

#include <vector>

namespace headgate {

// What forges say, and what the leader learns of them.

/// What a webhook says of its repository besides its full name. Any of it may be missing.
struct RepositoryFacts {
    std::vector<std::string> addresses; ///< The address of the repository's web page comes first.
    std::string forgeId;
    std::string defaultBranch;
};

/// What a delivery or a look knows of the commits that a branch or a pull request has gained.
struct NewCommits {
    CommitFacts head;
    /// These are the messages of all of them. The list is empty unless all are known.
    std::vector<std::string> messages;
    bool forced = false; ///< They have taken the place of other commits.
};

struct PullRequestEvent {
    PullRequest pull;
    bool reopened = false;
};

/// A forge's webhook, once it has been proved genuine.
struct Push {
    std::string forge;
    std::string key;
    std::string repository;
    std::string branch;
    std::string before;        ///< This commit is empty for a new branch.
    std::string after;         ///< This commit is empty for a deleted branch.
    std::string ignoreBecause; ///< This is set for a tag, a ping or another event that is only recorded.
    RepositoryFacts facts;
    NewCommits commits;
    /// If this is set, `branch` and `after` are those of the pull request's preview.
    std::optional<PullRequestEvent> pullRequest;
    bool ofWholeServer = false; ///< Its hook carries every repository's pushes, so most match no site.
    /// If this is set, the delivery is no push. It tells what CI has said of the commit `after`.
    std::optional<std::vector<CiResult>> ci;
};

Result<Outcome> handle(const Context& context, const Push& push);
void want(HistoryRequest& request, const State& state, const Push& command);

/// How a followed repository's branches and pull requests differ from those recorded.
struct Look {
    /// A look takes no further branch once it has asked for this many builds.
    static constexpr std::size_t mostRequests = 2'000;
    /// While this many bulk pushes of a repository wait, a look takes only its default branch, and deletions.
    static constexpr std::size_t mostWaiting = 20'000;

    struct Move {
        std::string branch;
        std::string from; ///< What was recorded when the look began.
        std::string to;   ///< This commit is empty for a deleted branch.
        NewCommits commits;
    };

    struct PullChange {
        PullRequest pull;
        std::string from; ///< Its recorded head when the look began; empty if it was not recorded as open.
        NewCommits commits;
    };

    std::string forge;
    std::string key;
    std::string defaultBranch; ///< The default branch is empty if the look did not ask for it.
    std::vector<Move> moves;
    int doubts = 0;        ///< The repository had this many doubts when the look began.
    bool cutShort = false; ///< More branches have moved.
    std::optional<std::vector<PullChange>> pulls; ///< This is unset if the look did not list them.
};

Result<Outcome> handle(const Context& context, const Look& command);
void want(HistoryRequest& request, const State& state, const Look& command);

/// All that a forge lists of a commit's CI.
struct CiLooked {
    std::string key;
    std::string commit;
    int doubts = 0; ///< The commit had this many doubts when the look began.
    std::vector<CiResult> results;
};

Result<Outcome> handle(const Context& context, const CiLooked& command);

/// A forge's word on whether a head of a branch contains an earlier commit.
struct CommitTraced {
    std::string key;
    std::string commit;
    std::string head;
    bool contained = false;
};

Result<Outcome> handle(const Context& context, const CommitTraced& command);

/// The forges in the leader's configuration, and how each is doing. Their ids are not used.
struct AnnounceForges {
    std::vector<Forge> forges;
};

Result<Outcome> handle(const Context& context, const AnnounceForges& command);

/// A forge has taken this revision of a status, or never will.
struct StatusSent {
    Id<CommitStatus> status;
    int revision = 0;
};

Result<Outcome> handle(const Context& context, const StatusSent& command);

using ForgeCommands = std::variant<Push, Look, CiLooked, CommitTraced, AnnounceForges, StatusSent>;

} // namespace headgate
