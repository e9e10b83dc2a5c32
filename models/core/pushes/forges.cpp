#include "models/core/pushes/forges.h"

#include "models/core/base/commits.h"
#include "models/core/base/containers.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/deployments.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

void setStatus(Draft& draft, CommitStatus status, CommitState state, const std::string& words) {
    const std::string text = fmt::format("{} (build {})", words, status.build.value);
    if (status.state != state || status.text != text) {
        status.state = state;
        status.text = text;
        status.at = draft.now();
        status.delivered = false;
        ++status.revision;
    }
    draft.update(std::move(status));
}

bool isWholeHash(const std::string& commit) {
    return (commit.size() == 40 || commit.size() == 64) &&
           commit.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// Returns the forge that takes a site's commit statuses. A site that has only its name, and of which no
/// forge has ever spoken, has none.
const Forge* forgeToTell(const State& state, const Site& site) {
    const std::string key = foldCase(repositoryOf(state, site));
    const Forge* forge = forgeOf(state, key);
    return forge && forge->takesStatuses && (!site.repository.empty() || repositoryAt(state, key)) ? forge
                                                                                                   : nullptr;
}

/// Whether this build sets its commit's status. Production does if the commit was requested there, and
/// otherwise the latest build. Bulk work and a rebuild do only if it puts right what production has said.
bool speaksFor(Draft& draft, const Build& build, const std::string& commit, const CommitStatus& status) {
    const State& state = draft.state();
    const std::string branch = productionBranchOf(state, state.at(build.site));
    const Environment* production = environmentOf(state, build.site, branch);
    const bool spoken =
        production && std::ranges::count(production->statusCommits, commit, &CompactText::str) > 0;
    const Build* other = status.isFinal() ? nullptr : state.find(status.build);
    const bool outranked =
        other && other->id > build.id && (other->branch == branch || build.branch != branch);
    const bool asksForNothing = build.gate() || build.rebuilds();
    const bool hasBegunIt =
        !status.isFinal() &&
        status.build == build.id; // It must end what it began, whatever has changed since.
    if (build.branch != branch) {
        return hasBegunIt || (!spoken && !asksForNothing && !outranked);
    }
    if (asksForNothing) {
        return hasBegunIt || (spoken && production->liveBuild() == build.id);
    }
    if (production && !spoken) {
        draft.edit(production->id, [&](Environment& speaking) {
            putFirst(speaking.statusCommits, CompactText::common(commit), Environment::mostDeployments);
        });
    }
    return !outranked;
}

/// The build has been given another commit. The status's own may be live there, or under way in an earlier
/// build.
void noteReplaced(Draft& draft, CommitStatus status, const Build& build) {
    const State& state = draft.state();
    for (const Build* other : unfinishedOn(state, build.site, build.branch)) {
        if (other->inProgress() && other->commit == status.commit) {
            status.build = other->id;
            setStatus(draft, std::move(status), CommitState::Running, "Building");
            return;
        }
    }
    const Environment* environment = environmentOf(state, build.site, build.branch);
    if (environment && isSameCommit(environment->liveCommit(), status.commit)) {
        status.build = environment->liveBuild().value_or(status.build);
        setStatus(draft, std::move(status), CommitState::Succeeded, "Deployed");
    } else {
        setStatus(draft, std::move(status), CommitState::Replaced, "Replaced by a newer commit");
    }
}

std::pair<CommitState, std::string> standingOfDeployed(CheckVerdict verdict) {
    switch (verdict) {
    case CheckVerdict::Checking:
        return {CommitState::Running, "Checking the site"};
    case CheckVerdict::Bad:
        return {CommitState::Failed, "Deployed, but the site fails its checks"};
    case CheckVerdict::Unknown:
        return {CommitState::Succeeded, "Deployed; the checks cannot tell whether it works"};
    default:
        return {CommitState::Succeeded, "Deployed"};
    }
}

void reviewStatusesOf(Draft& draft, const Build& build) {
    const State& state = draft.state();
    const RepositoryIndex& index = state.repositories();
    const std::string commit = !build.commit.empty() ? build.commit
                               : build.live()        ? build.builtCommit.str()
                                                     : deployedCommitOf(build);
    bool toldOf = false;
    if (const auto own = index.statusesByBuild.find(build.id); own != index.statusesByBuild.end()) {
        toldOf = true;
        for (const Id<CommitStatus> id : std::set(own->second)) {
            if (const CommitStatus& status = state.at(id); status.commit != commit && !status.isFinal()) {
                noteReplaced(draft, status, build);
            }
        }
    }
    const Site& site = state.at(build.site);
    const Forge* forge = forgeToTell(state, site);
    const auto found = index.statusesByCommit.find({site.id, commit});
    CommitStatus status = found == index.statusesByCommit.end()
                              ? CommitStatus{.site = site.id, .commit = commit}
                              : state.at(found->second);
    const bool neverRequested = build.order == 0 && build.state == BuildState::Skipped;
    if ((!forge && !toldOf) || !isWholeHash(commit) || build.action != Action::Deploy || neverRequested ||
        !speaksFor(draft, build, commit, status)) {
        return;
    }
    const PullRequest* pull = pullRequestOf(state, site, build.branch);
    status.build = build.id;
    status.forge = forge ? forge->name : status.forge;
    status.repository = repositoryOf(state, site);
    status.context = "headgate/" + site.nameOnPlatform();
    status.branch = pull ? pull->headBranch : status.branch.empty() ? build.branch : status.branch;
    const auto [standing, words] = publicStandingOf(state, build, draft.now());
    const std::string address =
        standing == CommitState::Succeeded ? addressOf(state, site, build.branch) : "";
    status.linksToSite = !address.empty();
    status.link = status.linksToSite ? address : build.link.str();
    setStatus(draft, std::move(status), standing, words);
}

} // namespace

std::pair<CommitState, std::string> publicStandingOf(const State& state, const Build& build, Time now) {
    if (build.waiting()) {
        const auto reasons = reasonsFor(state, build, now);
        return {CommitState::Waiting,
                fmt::format("Waiting: {}", reasons.empty() ? "it is about to start"
                                                           : traitsOf(reasons.front().code).publicWords)};
    }
    if (build.changedNoPath()) {
        return {CommitState::Succeeded, "Nothing to deploy: it changes none of the site's paths"};
    }
    // A build that never ran, or gave way, says nothing against a commit that is live there.
    const Environment* environment = environmentOf(state, build.site, build.branch);
    if (environment && (build.state == BuildState::Skipped || build.state == BuildState::Cancelled)) {
        if (isRejected(*environment, build.commit)) {
            return {CommitState::Cancelled, "Not deployed: it was rolled back"};
        }
        if (isSameCommit(environment->liveCommit(), build.commit) && (!build.startedAt || build.gaveWay())) {
            return {CommitState::Succeeded, "Deployed"};
        }
    }
    switch (build.state) {
    case BuildState::Success:
        return standingOfDeployed(verdictOn(state, build));
    case BuildState::Error:
        return {CommitState::Failed, "Failed"};
    case BuildState::Cancelled:
        if (build.stop != Stop::Replaced) {
            return {CommitState::Cancelled, "Cancelled"};
        }
        [[fallthrough]];
    case BuildState::Skipped:
        return {CommitState::Replaced, "Replaced by a newer commit"};
    default:
        return {CommitState::Running, "Building"};
    }
}

void reviewCommitStatuses(Draft& draft) {
    if (!draft.state().all<Forge>().empty()) {
        for (const BuildId id : draft.written<Build>()) {
            reviewStatusesOf(draft, draft.state().at(id));
        }
        for (const Id<Proposal> id : draft.written<Proposal>()) {
            const Proposal& proposal = draft.state().at(id);
            if (const auto waiting =
                    draft.state().queue(proposal.site).waitingOn(proposal.branch, Action::Deploy)) {
                reviewStatusesOf(draft, draft.state().at(*waiting));
            }
        }
        for (const Id<Assessment> id : draft.written<Assessment>()) {
            const Assessment& assessment = draft.state().at(id);
            const Environment* environment = draft.state().find(assessment.environment);
            if (assessment.judgedAt == draft.now() && !assessment.again && environment &&
                draft.state().find(environment->site)) {
                reviewStatusesOf(draft, deployOf(*environment, assessment));
            }
        }
    }
}

Result<Outcome> handle(const Context& context, const StatusSent& command) {
    if (const CommitStatus* status = context.state().find(command.status);
        status && status->revision == command.revision) {
        context.draft.edit(command.status, [](CommitStatus& sent) { sent.delivered = true; });
    }
    return Outcome{};
}

Result<Outcome> handle(const Context& context, const AnnounceForges& command) {
    std::map<std::string, Forge> all;
    for (const auto& [id, forge] : context.state().all<Forge>()) {
        (all[forge.name] = forge).configured = false;
    }
    for (Forge forge : command.forges) {
        forge.id = all[forge.name].id;
        forge.fault = plainLine(forge.fault);
        all[forge.name] = forge;
    }
    for (const auto& [name, forge] : all) {
        context.draft.update(forge);
    }
    return Outcome{};
}

} // namespace headgate
