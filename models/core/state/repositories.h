#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// Returns a site's repository as "path" or "host:path". A site with none takes its app's, or
/// else its own first name.
const std::string& repositoryOf(const State& state, const Site& site);

/// The sites of the repository with this key, oldest first.
std::vector<const Site*> sitesOf(const State& state, const std::string& key);

/// Returns a branch's recorded head, or null.
const BranchHead* headOf(const State& state, Id<Repository> repository, const std::string& branch);
/// The recorded commits, by branch.
std::map<std::string, std::string> headsOf(const State& state, Id<Repository> repository);

/// The ref that git fetches for one of a site's branches or previews.
std::string refOf(const State& state, const Site& site, const std::string& branch);

/// Returns the repositories that sites ask to follow but that no forge is polled for, each with the reason.
std::map<std::string, std::string> unfollowedRepositories(const State& state);

/// Returns the repository with this key, or null if nothing has been heard of it.
const Repository* repositoryAt(const State& state, const std::string& key);

const Repository* knownRepositoryOf(const State& state, const Site& site);

/// The head of a followed branch, as last seen; empty if it is not known.
std::string followedHeadOf(const State& state, const Site& site, const std::string& branch);

/// The configured forge of the repository's host. A bare owner/name belongs to the forge that its deliveries
/// come from, or to the only one. Null if there is none.
const Forge* forgeOf(const State& state, const std::string& key);

/// Whether the site wants its repository's heads compared, if a forge can tell them.
bool follows(const State& state, const Site& site);

/// Whether a repository's forge is polled, so that its recorded heads are complete and a
/// moved head is a push.
bool isFollowed(const State& state, const Repository& repository);

bool isDeletedBranch(const State& state, const Site& site, const std::string& branch);

/// Whether the branch is the site's production or standby branch.
bool isProtectedBranch(const State& state, const Site& site, const std::string& branch);

/// Returns the open pull request whose preview would have this name, or null.
const PullRequest* openPullRequest(const State& state, Id<Repository> repository, const std::string& branch);
/// Returns a repository's recorded open pull requests.
std::vector<const PullRequest*> pullRequestsOf(const State& state, Id<Repository> repository);
/// Returns what a forge has said of a commit, or null. The hash may be shortened.
const KnownCommit* knownCommit(const State& state, Id<Repository> repository, const std::string& hash);
/// Returns a commit's subject, author and link, which are empty if the site's forge has not told them.
const CommitFacts& factsOf(const State& state, SiteId site, const std::string& commit);
/// Names a commit by its short hash and, if it is known, its subject. An empty commit gives `ifEmpty`.
std::string describeCommit(const State& state, SiteId site, const std::string& commit,
                           std::string_view ifEmpty = "the branch's head");
/// Returns the commit that deliveries or looks last showed on a branch or preview, or an empty text.
std::string recordedHeadOf(const State& state, const Site& site, const std::string& branch);
/// The open pull request that is built as this branch; null for an ordinary branch.
const PullRequest* pullRequestOf(const State& state, const Site& site, const std::string& branch);

/// A repository whose heads the leader compares with those recorded.
struct FollowedRepository {
    std::string forge;
    std::string repository; ///< The name is spelt as one of its sites spells it.
};

/// Returns the followed repositories, by their keys.
std::map<std::string, FollowedRepository> followedRepositories(const State& state);

} // namespace headgate
