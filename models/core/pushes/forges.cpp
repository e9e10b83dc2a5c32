#include "models/core/pushes/forges.h"

#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// Anyone who can see a repository sees its statuses, so they give a reason only in public words.
std::pair<CommitState, std::string> standingOf(const Draft& draft, const Build& build) {
    if (build.waiting()) {
        const auto reasons = reasonsFor(draft.state(), build, draft.now());
        return {CommitState::Waiting,
                fmt::format("Waiting: {}", reasons.empty() ? "it is about to start"
                                                           : traitsOf(reasons.front().code).publicWords)};
    }
    switch (build.state) {
    case BuildState::Success:
        return {CommitState::Succeeded, "Deployed"};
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

void reviewStatusesOf(Draft& draft, const Build& build) {
    const State& state = draft.state();
    const RepositoryIndex& index = state.repositories();
    const std::string& commit = build.commit.empty() ? build.builtCommit : build.commit;
    bool toldOf = false;
    if (const auto own = index.statusesByBuild.find(build.id); own != index.statusesByBuild.end()) {
        toldOf = true;
        for (const Id<CommitStatus> id : std::set(own->second)) {
            if (const CommitStatus& status = state.at(id); status.commit != commit && !status.isFinal()) {
                setStatus(draft, status, CommitState::Replaced, "Replaced by a newer commit");
            }
        }
    }
    const Site& site = state.at(build.site);
    const Forge* forge = forgeToTell(state, site);
    const auto found = index.statusesByCommit.find({site.id, commit});
    CommitStatus status = found == index.statusesByCommit.end()
                              ? CommitStatus{.site = site.id, .commit = commit}
                              : state.at(found->second);
    // If two builds have the same commit, the newer one sets its status.
    if ((!forge && !toldOf) || !isWholeHash(commit) || build.action != Action::Deploy || build.gate() ||
        (status.build > build.id && !status.isFinal())) {
        return;
    }
    const PullRequest* pull = pullRequestOf(state, site, build.branch);
    status.build = build.id;
    status.forge = forge ? forge->name : status.forge;
    status.repository = repositoryOf(state, site);
    status.context = "headgate/" + site.nameOnPlatform();
    status.branch = pull ? pull->headBranch : status.branch.empty() ? build.branch : status.branch;
    status.link = build.link;
    const auto [standing, words] = standingOf(draft, build);
    setStatus(draft, std::move(status), standing, words);
}

} // namespace

void reviewCommitStatuses(Draft& draft) {
    if (!draft.state().all<Forge>().empty()) {
        for (const BuildId id : draft.written<Build>()) {
            reviewStatusesOf(draft, draft.state().at(id));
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
