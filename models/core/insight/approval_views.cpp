#include "models/core/insight/approval_views.h"

#include "models/core/base/commits.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/state/repositories.h"

#include <ranges>

namespace headgate {

namespace {

/// GitHub, GitLab and Gitea all have /compare/A...B beside /commit/B.
std::string comparisonLink(const CommitFacts& facts, const std::string& live, const std::string& commit) {
    const std::size_t end = facts.link.rfind("/commit/");
    return end == std::string::npos || !isHash(live)
               ? ""
               : fmt::format("{}/compare/{}...{}", facts.link.substr(0, end), live, commit);
}

} // namespace

std::vector<ApprovalView> approvalsOf(const State& state, const Site& site) {
    std::vector<ApprovalView> views;
    std::vector<std::string> since;
    for (const Proposal* proposal : proposalsOf(state, site.id) | std::views::reverse) {
        const std::string live = liveCommitOf(state, site.id, proposal->branch);
        const CommitFacts& facts = factsOf(state, site.id, proposal->commit);
        since.insert(since.begin(), describeCommit(state, site.id, proposal->commit) +
                                        (facts.author.empty() ? "" : " by " + facts.author));
        const auto unmet = unmetConditions(state, site, proposal->commit);
        if (hasConditions(state, site, proposal->branch) && !unmet.empty() &&
            unmet.back().kind == Awaits::Approval) {
            views.insert(views.begin(), {site.name, proposal->branch, proposal->commit, facts, proposal->at,
                                         live, since, comparisonLink(facts, live, proposal->commit),
                                         unmet.size() > 1 ? unmet.front().text : ""});
        }
    }
    const Repository* repository = site.previews ? knownRepositoryOf(state, site) : nullptr;
    for (const PullRequest* pull :
         repository ? pullRequestsOf(state, repository->id) : std::vector<const PullRequest*>()) {
        const Environment* preview = environmentOf(state, site.id, pull->branch());
        if (pull->fromFork && !(preview && isSameCommit(preview->wantedCommit, pull->headCommit))) {
            views.push_back({.site = site.name,
                             .branch = pull->branch(),
                             .commit = pull->headCommit,
                             .facts = {pull->title},
                             .requestedAt = pull->changedAt,
                             .liveCommit = preview ? preview->liveCommit() : "",
                             .ofFork = true});
        }
    }
    return views;
}

std::set<SiteId> sitesWithApprovals(const State& state) {
    std::set<SiteId> sites;
    for (const auto& [site, id] : state.releases().proposals) {
        sites.insert(sites.end(), site);
    }
    std::set<Id<Repository>> withForks;
    for (const auto& [id, pull] : state.all<PullRequest>()) {
        if (pull.fromFork && withForks.insert(pull.repository).second) {
            std::ranges::transform(sitesOf(state, state.at(pull.repository).key),
                                   std::inserter(sites, sites.end()), &Site::id);
        }
    }
    return sites;
}

} // namespace headgate
