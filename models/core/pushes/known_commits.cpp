#include "models/core/pushes/known_commits.h"

#include "models/core/base/addresses.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/selection.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

std::vector<std::string> markersOf(const Site& site) {
    std::vector<std::string> markers{"[skip deploy]", "[deploy skip]"};
    std::ranges::transform(site.skipMarkers, std::back_inserter(markers), foldCase);
    return markers;
}

/// Reduces each message to the markers that it has, of any of the sites. The list is empty if one has none.
std::vector<std::string> markersIn(const std::vector<std::string>& messages,
                                   const std::vector<const Site*>& sites) {
    std::set<std::string> markers;
    for (const Site* site : sites) {
        if (markers.empty() || !site->skipMarkers.empty()) {
            std::ranges::copy(markersOf(*site), std::inserter(markers, markers.end()));
        }
    }
    std::set<std::string> distinct;
    for (const std::string& message : messages) {
        std::string found;
        for (const std::string& marker : markers) {
            found += containsFolded(message, marker) ? marker + '\n' : "";
        }
        if (found.empty()) {
            return {};
        }
        distinct.insert(std::move(found));
    }
    return {distinct.begin(), distinct.end()};
}

/// Returns the short hashes of all commits that the sites' environments, builds and pull requests name.
std::set<std::string> commitsInUse(const State& state, const Repository& repository,
                                   const std::vector<const Site*>& sites) {
    std::set<std::string> used;
    const auto use = [&](std::string_view commit) { used.insert(foldCase(commit.substr(0, shortestHash))); };
    for (const Site* site : sites) {
        for (const Environment* environment : environmentsOf(state, site->id)) {
            use(environment->wantedCommit);
            use(environment->skippedCommit);
            std::ranges::for_each(environment->deployments, use, &Deployment::commit);
        }
        std::ranges::for_each(proposalsOf(state, site->id), use, &Proposal::commit);
        for (const auto* builds : {&state.queue(site->id).waiting(), &state.queue(site->id).inProgress()}) {
            std::ranges::for_each(*builds, use,
                                  [&](BuildId id) { return std::string_view(state.at(id).commit); });
        }
    }
    for (const auto& [id, rollout] : state.all<Rollout>()) {
        use(rollout.commit);
    }
    std::ranges::for_each(pullRequestsOf(state, repository.id), use, &PullRequest::headCommit);
    if (const BranchHead* head = headOf(state, repository.id, repository.defaultBranch)) {
        use(head->commit);
    }
    return used;
}

} // namespace

bool asksToSkip(const Site& site, const std::vector<std::string>& messages) {
    return !messages.empty() &&
           std::ranges::all_of(messages, [markers = markersOf(site)](const std::string& message) {
               return std::ranges::any_of(
                   markers, [&](const std::string& marker) { return containsFolded(message, marker); });
           });
}

void noteCommits(Draft& draft, Id<Repository> repository, const std::vector<const Site*>& sites,
                 const std::string& from, const std::string& to, const NewCommits& commits) {
    if (!isHash(to) || (commits.head == CommitFacts{} && commits.messages.empty())) {
        return;
    }
    const KnownCommit* known = knownCommit(draft.state(), repository, to);
    KnownCommit commit = known ? *known : KnownCommit{.repository = repository, .hash = foldCase(to)};
    if (const CommitFacts& head = commits.head; head != CommitFacts{}) {
        const std::string_view message = trimmed(head.subject);
        commit.facts = {plainLine(trimmed(message.substr(0, message.find('\n'))), 120),
                        plainLine(trimmed(head.author), 80), isWebAddress(head.link) ? head.link : ""};
    }
    if (!commits.messages.empty()) {
        commit.markers = markersIn(commits.messages, sites);
        commit.markedFrom = commit.markers.empty() ? "" : from;
    }
    draft.update(std::move(commit));
}

void forgetOldCommits(Draft& draft, Id<Repository> repository, const std::vector<const Site*>& sites) {
    const State& state = draft.state();
    // A pull request or a rollout may yet name the newest, and CI may speak of a commit long before it is
    // merged.
    const int newestKept =
        state.releases().withConditions > 0 &&
                std::ranges::any_of(
                    sites, [&](const Site* site) { return !conditionsOf(state, *site).require.empty(); })
            ? 200
            : 10;
    std::vector<Id<KnownCommit>> known;
    const auto& all = state.repositories().commits;
    for (auto next = all.lower_bound({repository, "", {}});
         next != all.end() && std::get<0>(*next) == repository; ++next) {
        known.push_back(std::get<2>(*next));
    }
    if (std::ssize(known) < std::int64_t{2} * (state.at(repository).commitsKept + newestKept)) {
        return;
    }
    std::ranges::sort(known, std::greater());
    const std::set<std::string> used = commitsInUse(state, state.at(repository), sites);
    int kept = 0;
    for (const Id<KnownCommit> id : known | std::views::drop(newestKept)) {
        if (used.contains(shortCommit(state.at(id).hash))) {
            ++kept;
        } else {
            draft.edit(id, [&](KnownCommit& old) { old.forgottenAt = draft.now(); });
        }
    }
    draft.edit(repository, [&](Repository& counted) { counted.commitsKept = kept; });
}

} // namespace headgate
