#include "models/core/releases/rollback_target.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/environments/results.h"

#include <ranges>

namespace headgate {
namespace {

struct Deployment {
    std::string commit; ///< The commit is empty if it is not known.
    std::optional<BuildId> build;
};

/// What a branch's stored builds say of it.
struct BranchPast {
    /// Deployments are listed oldest first, without the repeats of a commit.
    std::vector<Deployment> deployments;
    std::vector<std::string> rejected;
    /// These builds came after the last success, and ended short or are under way.
    std::vector<const Build*> sinceLive;

    [[nodiscard]] bool isRejected(const std::string& commit) const {
        return std::ranges::any_of(rejected,
                                   [&](const std::string& bad) { return isSameCommit(bad, commit); });
    }

    void add(const Build& build) {
        const std::string commit = deployedCommitOf(build);
        const std::string live = deployments.empty() ? "" : deployments.back().commit;
        if (traitsOf(build.source).goesBack && !isSameCommit(commit, live)) {
            rejected.push_back(live);
        }
        if (build.state != BuildState::Success && !build.wrongCommit) {
            sinceLive.push_back(&build);
            return;
        }
        sinceLive.clear();
        // Whoever asks for a commit by name wants it, whatever became of it before.
        if (!build.commit.empty() && !build.wrongCommit && !traitsOf(build.source).pushed) {
            std::erase_if(rejected, [&](const std::string& bad) { return isSameCommit(bad, commit); });
        }
        // A rebuild that does not say what it built is taken to have built the same again.
        if (deployments.empty() ||
            !(commit.empty() ? traitsOf(build.source).rebuilds : isSameCommit(commit, live))) {
            deployments.push_back({commit, build.id});
        }
    }
};

BranchPast pastOf(const Context& context, const Environment& branch) {
    const State& state = context.state();
    std::map<BuildId, const Build*> byId;
    for (const auto& [id, build] : context.history.builds) {
        byId[id] = &build;
    }
    for (const BuildId id : context.draft.written<Build>()) {
        byId[id] = &state.at(id);
    }
    for (const BuildId id : state.queue(branch.site).deployingOn(branch.name)) {
        byId[id] = &state.at(id);
    }
    std::vector<const Build*> builds;
    std::ranges::copy_if(byId | std::views::values, std::back_inserter(builds), [&](const Build* build) {
        return build->site == branch.site && build->branch == branch.name && build->startedAt &&
               traitsOf(build->action).deploys;
    });
    std::ranges::stable_sort(builds, {},
                             [](const Build* build) { return build->finishedAt.value_or(Time::max()); });

    BranchPast past;
    // An imported commit has no build, and old builds may have been deleted. The branch remembers the last
    // two.
    const bool anySuccess = std::ranges::count(builds, BuildState::Success, &Build::state) > 0;
    if (!anySuccess) {
        past.deployments.push_back({branch.liveCommit, branch.liveBuild});
    }
    std::ranges::for_each(builds, [&](const Build* build) { past.add(*build); });
    if (past.deployments.size() == 1 && !branch.earlierCommit.empty()) {
        past.deployments.insert(past.deployments.begin(), {branch.earlierCommit});
    }
    return past;
}

/// A build has changed nothing if it has not begun its publish step, or if it was never accepted.
bool mayHaveChangedTheSite(const Build& build) {
    return (build.publishing == Publishing::Unasked || build.publishing == Publishing::Granted) &&
           (build.inProgress() || build.heardAt);
}

std::string commandFor(const Site& site, const std::string& branch, const Deployment& deployment) {
    return deployment.build
               ? fmt::format("headgate rollback {} {} --to {} --reason R", site.name, branch,
                             deployment.build->value)
               : fmt::format("headgate submit {} {} --commit {}", site.name, branch, deployment.commit);
}

} // namespace

Result<std::string> defaultRollbackTarget(const Context& context, const Site& site,
                                          const std::string& branch) {
    const Environment* known = environmentOf(context.state(), site.id, branch);
    if (!known || (!known->liveBuild && known->liveCommit.empty())) {
        return fail(Fault::Conflict, "No deploy of {} · {} has succeeded, so there is nothing to go back to.",
                    site.name, plainLine(branch));
    }
    if (const Control* pin = pinOf(context.state(), site, branch)) {
        return fail(Fault::Conflict,
                    "{} is pinned to {} already. To go further back, name the build to go back to.", branch,
                    shortCommit(pin->get<effect::Pin>().commit));
    }
    const BranchPast past = pastOf(context, *known);
    const Deployment& live = past.deployments.back();
    const auto earlier =
        std::find_if(past.deployments.rbegin() + 1, past.deployments.rend(), [&](const Deployment& each) {
            return !isSameCommit(each.commit, live.commit) && !past.isRejected(each.commit);
        });
    const bool hasEarlier = earlier != past.deployments.rend();
    const auto third = std::ranges::find_if(past.sinceLive, [&](const Build* build) {
        const std::string commit = build->commit.empty() ? deployedCommitOf(*build) : build->commit;
        return mayHaveChangedTheSite(*build) && !(commit.empty() && traitsOf(build->source).rebuilds) &&
               !isSameCommit(commit, live.commit) && !(hasEarlier && isSameCommit(commit, earlier->commit));
    });
    const bool disturbed =
        third != past.sinceLive.end() && !live.commit.empty() && !past.isRejected(live.commit);
    if (disturbed && !hasEarlier) {
        return live.commit;
    }
    if (!hasEarlier || earlier->commit.empty()) {
        return fail(Fault::Conflict,
                    "The commit that was live on {} · {} before is not known. Name the build to go back to.",
                    site.name, branch);
    }
    if (disturbed) {
        return fail(
            Fault::Conflict,
            "{} of {} {} since {} went live, so either could be meant. To undo that deploy and keep {}: {}. "
            "To go back to {}: {}.",
            label((*third)->id), shortCommit((*third)->commit, "the branch's head"),
            (*third)->inProgress() ? "has begun" : "has ended half-way", shortCommit(live.commit),
            shortCommit(live.commit), commandFor(site, branch, live), shortCommit(earlier->commit),
            commandFor(site, branch, *earlier));
    }
    return earlier->commit;
}

} // namespace headgate
