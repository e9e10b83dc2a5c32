#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// A requested commit that no operator has approved.
struct ApprovalView {
    std::string site;
    std::string branch;
    std::string commit;
    CommitFacts facts;
    Time requestedAt;
    std::string liveCommit;
    std::vector<std::string>
        commitsSince;        ///< It and the earlier ones that were requested since the live one, in words.
    std::string changesLink; ///< The forge's page that compares it with the live one.
    std::string alsoNeeds;
    bool ofFork = false;
};

/// Returns what awaits approval on one site, newest first. That includes the heads of forks' pull requests.
std::vector<ApprovalView> approvalsOf(const State& state, const Site& site);
/// Returns the sites on which something may await approval.
std::set<SiteId> sitesWithApprovals(const State& state);

} // namespace headgate
