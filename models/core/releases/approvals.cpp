#include "models/core/access/rights.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/wanted.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

Result<BuildId> previewFork(const Context& context, const Site& site, const PullRequest& pull,
                            const Approve& command) {
    const State& state = context.state();
    const Environment* known = environmentOf(state, site.id, command.branch);
    if (!isSameCommit(pull.headCommit, command.commit)) {
        return fail(Fault::Conflict, "The head of {} is {}, and not {}. Review that.", command.branch,
                    shortCommit(pull.headCommit), quote(command.commit));
    }
    if (!site.previews || isProtectedBranch(state, site, command.branch) ||
        headOf(state, pull.repository, command.branch) ||
        (known ? !known->preview && !known->gone() : !unfinishedOn(state, site.id, command.branch).empty())) {
        return fail(Fault::Conflict, "{} has no previews, or has a real branch named {}.", site.name,
                    command.branch);
    }
    const auto asPreview = [&] {
        context.draft.edit(keepEnvironment(context.draft, site.id, command.branch).id,
                           [&](Environment& each) {
                               each.preview = true;
                               liftRejection(each, pull.headCommit);
                           });
    };
    asPreview();
    auto build = intake(context, {.site = site.id,
                                  .branch = command.branch,
                                  .commit = pull.headCommit,
                                  .pushed = true,
                                  .approved = true});
    asPreview(); // An environment that comes back is taken for a branch.
    return build;
}

Result<BuildId> approveForProduction(const Context& context, const Site& site, const Approve& command) {
    const State& state = context.state();
    if (!hasConditions(state, site, command.branch) || !conditionsOf(state, site).approval) {
        return fail(Fault::Conflict, "{} · {} needs no approval.", site.name, plainLine(command.branch));
    }
    auto matching = proposalsOf(state, site.id);
    std::erase_if(matching,
                  [&](const Proposal* each) { return !isSameCommit(each->commit, command.commit); });
    if (matching.size() != 1) {
        return fail(matching.empty() ? Fault::NotFound : Fault::Conflict,
                    "{} {} for {} · {}. headgate approvals lists what waits.", quote(command.commit),
                    !matching.empty() ? "fits several commits that were requested"
                    : isSameCommit(command.commit, liveCommitOf(state, site.id, command.branch))
                        ? "is live already, and needs no approval"
                        : "has not been requested, since the live commit,",
                    site.name, command.branch);
    }
    const Proposal& proposal = context.draft.edit(matching.front()->id, [&](Proposal& approved) {
        approved.approvedBy = context.actor.name;
        approved.spent = false;
    });
    const SiteQueue& queue = state.queue(site.id);
    for (const auto waiting :
         {queue.parkedOn(command.branch), queue.waitingOn(command.branch, Action::Deploy),
          queue.waitingOn(command.branch, Action::Create)}) {
        if (waiting && state.at(*waiting).order >= proposal.order && !state.at(*waiting).keepsLive) {
            return *waiting;
        }
    }
    for (const BuildId running : queue.deployingOn(command.branch)) {
        if (isSameCommit(state.at(running).commit, proposal.commit)) {
            return running;
        }
    }
    // An approval must not put a commit ahead of one that was requested after it.
    if (const Environment* known = environmentOf(state, site.id, command.branch);
        known && !isSameCommit(known->wantedCommit, proposal.commit)) {
        return fail(Fault::Conflict,
                    "{} has moved on to {}, and no build waits for {}. Request that commit again, and then "
                    "approve it.",
                    command.branch, shortCommit(known->wantedCommit, "its head"),
                    shortCommit(proposal.commit));
    }
    return intake(context,
                  {.site = site.id, .branch = command.branch, .commit = proposal.commit, .pastLimit = true});
}

} // namespace

Result<Outcome> handle(const Context& context, const Approve& command) {
    const State& state = context.state();
    const auto site = existingSite(state, command.site);
    HEADGATE_TRY(site);
    HEADGATE_TRY(checkReason(command.reason, "approve a commit"));
    if (!isHash(command.commit) || command.commit.size() < shortestHash) {
        return fail(Fault::Invalid, "Name the commit by at least seven digits of its hash.");
    }
    const Repository* repository = knownRepositoryOf(state, **site);
    const PullRequest* pull = repository ? openPullRequest(state, repository->id, command.branch) : nullptr;
    const auto build = pull && pull->fromFork ? previewFork(context, **site, *pull, command)
                                              : approveForProduction(context, **site, command);
    HEADGATE_TRY(build);
    Outcome outcome = context.audited(
        {.action = "approve",
         .scope = Scope::site((*site)->name),
         .summary = fmt::format("Approved {} for {} · {}", describeCommit(state, (*site)->id, command.commit),
                                (*site)->name, command.branch),
         .reason = command.reason});
    outcome.builds = {*build};
    if (const Build& waiting = state.at(*build); !isSameCommit(waiting.commit, command.commit)) {
        outcome.notes.push_back(fmt::format("It gets a build of its own. {} stays, for the newer commit {}.",
                                            label(*build), shortCommit(waiting.commit)));
        for (const Unmet& unmet : unmetConditions(state, **site, command.commit)) {
            outcome.notes.push_back(fmt::format("It must wait: {}.", unmet.text));
        }
    }
    return outcome;
}

Result<> permit(const Context& context, const Approve& command) {
    return checkOwnScope(context, Scope::site(command.site));
}

} // namespace headgate
