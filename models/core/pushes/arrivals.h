#pragma once

#include "models/core/commands/context.h"
#include "models/core/pushes/lineage.h"

namespace headgate {

// Webhooks and looks both record what a forge says through these.

/// One repository's part in a delivery.
struct Arrival {
    Id<Repository> repository;
    std::vector<const Site*> sites;
    std::size_t sitesInAll = 0;
    Delivery delivery;
    std::vector<BuildId> builds;

    void isLate(std::string why) {
        delivery.verdict = Verdict::Late;
        delivery.result = std::move(why);
    }
};

/// Returns the earlier deliveries of the arrival's branch or pull request, oldest first, including this
/// cycle's.
Deliveries earlier(const Context& context, const Arrival& arrival);
Id<Repository> repositoryFor(Draft& draft, const std::string& key);
/// Has the leader look at a followed repository at once.
void askTheForge(Draft& draft, Id<Repository> repository);

std::optional<std::string> recordedHead(const State& state, Id<Repository> repository,
                                        const std::string& branch);
/// Records a branch's head. While that is in doubt, the last certain commit stays. A deleted branch is
/// remembered only if a nightly would otherwise build it.
void setHead(Draft& draft, Id<Repository> repository, const std::vector<const Site*>& sites,
             const std::string& branch, const std::optional<std::string>& commit);
/// The environment of the former default branch is still the live one, so a site that tears down keeps it as
/// standby.
void setDefaultBranch(const Context& context, Id<Repository> id, const std::vector<const Site*>& sites,
                      const std::string& branch);

/// Checks the names that a pull request would give to a build.
Result<> checkPullRequest(const PullRequest& pull);
/// Stores how a pull request stands. Returns whether it is newly open, or has a new head.
bool setPullRequest(Draft& draft, Id<Repository> repository, PullRequest pull);

} // namespace headgate
