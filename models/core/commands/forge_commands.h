#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/repository.h"

#include <vector>

namespace headgate {

// What forges say, and what the leader learns of them.

/// What a webhook says of its repository besides its full name. Any of it may be missing.
struct RepositoryFacts {
    std::vector<std::string> addresses; ///< That of its web page first.
    std::string forgeId;
    std::string defaultBranch;
};

struct PullRequestEvent {
    PullRequest pull;
    bool fromFork = false;
    Time changedAt;
};

/// A forge's webhook, once it has been proved genuine.
struct Push {
    std::string forge;
    std::string key;
    std::string repository;
    std::string branch;
    std::string before;        ///< Empty for a new branch.
    std::string after;         ///< Empty for a deleted one.
    std::string ignoreBecause; ///< For a tag, a ping or another event, which is only recorded.
    RepositoryFacts facts;
    std::vector<std::string> messages;           ///< Of all its new commits; empty unless they are all known.
    std::optional<PullRequestEvent> pullRequest; ///< Then `branch` and `after` are those of its preview.
    bool ofWholeServer = false; ///< Its hook carries every repository's pushes, so most match no site.
};

Result<Outcome> handle(const Context& context, const Push& push);
void want(HistoryRequest& request, const State& state, const Push& command);

/// How a followed repository's branches differ from those recorded.
struct Look {
    /// One look takes no further branch once it has asked for so many builds.
    static constexpr std::size_t mostRequests = 2'000;
    /// While so many bulk pushes of its sites wait, a look takes only the default branch, and deletions.
    static constexpr std::size_t mostWaiting = 20'000;

    struct Move {
        std::string branch;
        std::string from; ///< What was recorded when the look began.
        std::string to;   ///< Empty for a deleted branch.
    };

    std::string forge;
    std::string key;
    std::string defaultBranch; ///< Empty if it was not asked for.
    std::vector<Move> moves;
    int doubts = 0;        ///< As recorded when the look began.
    bool cutShort = false; ///< More branches have moved.
};

Result<Outcome> handle(const Context& context, const Look& command);
void want(HistoryRequest& request, const State& state, const Look& command);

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

using ForgeCommands = std::variant<Push, Look, AnnounceForges, StatusSent>;

} // namespace headgate
