#include "models/core/scheduling/intake.h"

#include "models/core/access/rights.h"
#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/environments/proposals.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/results.h"
#include "models/core/environments/wanted.h"
#include "models/core/scheduling/instances.h"
#include "models/core/scheduling/overlap.h"
#include "models/core/scheduling/release_constraints.h"
#include "models/core/scheduling/slots.h"
#include "models/core/scheduling/sweeps.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

namespace headgate {
namespace {

/// The hold after a restore covers the builds of earlier epochs. A new teardown counts as one of them,
/// because the database may have forgotten that its environment was wanted again.
std::int64_t epochOfRequest(const State& state, Action action) {
    return state.epoch() - (action == Action::Teardown && state.restoreHold() ? 1 : 0);
}

const Request* earlierRequest(const Context& context, const std::string& key) {
    if (const auto stored = context.history.requests.find(key); stored != context.history.requests.end()) {
        return &stored->second;
    }
    for (const auto& [id, request] : context.state().all<Request>()) {
        if (request.key == key) {
            return &request;
        }
    }
    return nullptr;
}

Result<Outcome> repeat(const Context& context, const Submit& command, const Request& earlier) {
    const Build* live = context.state().find(earlier.build);
    const Build& build = live ? *live : context.history.builds.at(earlier.build);
    if (foldCase(context.state().at(build.site).name) != foldCase(command.site) ||
        build.branch != command.branch || earlier.commit != command.commit) {
        return fail(Fault::Conflict,
                    "That idempotency key was used for another request. Use a new key for each request.");
    }
    Outcome outcome{.summary = "Requested already, as " + label(build.id)};
    if (live) {
        outcome.builds = {build.id};
    } else {
        outcome.finished = {build};
    }
    return outcome;
}

/// Makes the build that a request stands for, once pins, holds and rejections are taken into account.
Build buildFor(const Context& context, const Site& site, const BuildRequest& ask) {
    const State& state = context.state();
    Build build{.site = site.id,
                .branch = ask.branch,
                .commit = ask.commit,
                .action = ask.action,
                .source = ask.source,
                .retryOf = ask.retryOf,
                .submitter = context.actor.submitter(),
                .order = ask.order.value_or(state.nextId<Request>().value),
                .epoch = epochOfRequest(state, ask.action),
                .requestedAt = context.now(),
                .turn = ask.turn};
    if (ask.action != Action::Deploy) {
        nameCommit(state, build);
        return build;
    }
    build.onlyPushed = traitsOf(ask.source).pushed;
    const Environment* environment =
        traitsOf(ask.source).goesBack ? environmentOf(state, site.id, ask.branch) : nullptr;
    if (const KeptDeploy* kept = environment ? keptDeployOf(*environment, ask.commit) : nullptr) {
        build.keptKey = kept->key;
        build.inputs = kept->inputs;
    }
    if (ask.commit.empty()) {
        const KeptBy keeper = whatKeepsLive(state, site, ask.branch, ask.source);
        build.keepsLive = keeper == KeptBy::Rejection || (keeper != KeptBy::Nothing && !ask.pushed);
    }
    if (const Control* pin = pinOf(state, site, ask.branch)) {
        const std::string& pinned = pin->get<effect::Pin>().commit;
        build.parked = !build.keepsLive && !isSameCommit(ask.commit, pinned);
        build.commit = build.parked ? ask.commit : pinned;
    }
    // Of a fork's pull request, only the commit that was approved is built.
    if (const PullRequest* pull = build.commit.empty() ? pullRequestOf(state, site, ask.branch) : nullptr;
        pull && pull->fromFork) {
        build.commit = environmentOf(state, site.id, ask.branch)->wantedCommit;
    }
    nameCommit(state, build);
    return build;
}

Result<> checkEnvironment(const State& state, const Site& site, const BuildRequest& ask) {
    const Environment* environment =
        ask.action == Action::Deploy ? environmentOf(state, site.id, ask.branch) : nullptr;
    if (environment && environment->wish == Wish::Gone && !ask.pushed) {
        return fail(Fault::Conflict, "{} · {} {} torn down. {}", site.name, ask.branch,
                    environment->gone() ? "has been" : "is to be",
                    environment->preview ? "A push to its open pull request, or a reopening, brings it back."
                                         : "A push, or a request that names a commit, brings it back.");
    }
    if (const PullRequest* pull = environment ? pullRequestOf(state, site, ask.branch) : nullptr;
        pull && pull->fromFork && !ask.approved && !traitsOf(ask.source).goesBack &&
        (ask.commit.empty() ? environment->wantedCommit.empty()
                            : !isSameCommit(ask.commit, environment->wantedCommit))) {
        return fail(Fault::Conflict,
                    "{} comes from a fork, so only headgate approve builds another commit of it.",
                    ask.branch);
    }
    if (ask.action == Action::Deploy && !ask.commit.empty() && !traitsOf(ask.source).goesBack &&
        !traitsOf(ask.source).ofRollout && (!isHash(ask.commit) || ask.commit.size() < shortestHash) &&
        hasConditions(state, site, ask.branch)) {
        return fail(Fault::Invalid,
                    "{} · {} has conditions on a commit, so name it by at least seven digits of its hash.",
                    site.name, ask.branch);
    }
    // A branch that is back must stop its teardown, even if its commit is then not built.
    if (environment && environment->wish != Wish::Gone && isRejected(*environment, ask.commit)) {
        return fail(Fault::Conflict, "{} is rejected on {} · {}.", shortCommit(ask.commit), site.name,
                    ask.branch);
    }
    return {};
}

/// Says why a request that named no commit does not build the branch's head, if it does not.
std::string whyNotTheHead(const State& state, const Build& build, Source source) {
    const Site& site = state.at(build.site);
    const KeptBy keeper = whatKeepsLive(state, site, build.branch, source);
    if (keeper == KeptBy::Nothing || build.parked) {
        return "";
    }
    const std::string commit = build.commit.empty() ? commitToKeep(state, build) : build.commit;
    return fmt::format("{}, so it {}.",
                       keeper == KeptBy::Pin         ? "The branch is pinned"
                       : keeper == KeptBy::Rejection ? "The commit that is wanted there is rejected"
                                                     : "A rollout holds the site",
                       commit.empty()
                           ? "waits: the live commit is not known"
                           : (keeper == KeptBy::Rejection ? "rebuilds the live one, " : "builds ") +
                                 describeCommit(state, site.id, commit));
}

/// Ends the waiting builds that a new one makes pointless.
void clearWayFor(Draft& draft, const BuildRequest& ask) {
    if (ask.action == Action::Remove) {
        cancelWaiting(draft, ask.site, "The site is being removed.");
    } else if (ask.action == Action::Teardown) {
        cancelWaitingDeploys(draft, ask.site, ask.branch, "Its environment is being torn down.");
    } else if (const auto teardown = draft.state().queue(ask.site).waitingOn(ask.branch, Action::Teardown);
               teardown && ask.action == Action::Deploy) {
        finish(draft, *teardown, BuildState::Cancelled, "Its branch is wanted again.");
    }
}

} // namespace

void join(Build& waiting, const Build& newer) {
    waiting.tag = 0; // A platform that knows the old key would answer with a result from before this request.
    waiting.onlyPushed = waiting.onlyPushed && newer.onlyPushed;
    const Source source = newer.source;
    waiting.rebuildFor = newer.rebuildFor && !gateOf(source) ? newer.rebuildFor : waiting.rebuildFor;
    const bool ofRollout = traitsOf(waiting.source).ofRollout;
    const bool sameCommit =
        waiting.commit.empty() ? newer.commit.empty() : isSameCommit(waiting.commit, newer.commit);
    if (gateOf(source) && (traitsOf(source).rebuilds || newer.keepsLive || (ofRollout && sameCommit))) {
        // A bulk request never displaces a pushed commit, moves a build behind a gate, or
        // takes one from its rollout.
        return;
    }
    waiting.keptKey = newer.keptKey;
    waiting.inputs = newer.inputs;
    if (waiting.republishes()) {
        waiting.state = BuildState::Pending; // It needs no slot.
        waiting.queuedAt.reset();
    }
    const bool nowWantsHead = newer.commit.empty() && !newer.rebuilds() && traitsOf(waiting.source).rebuilds;
    if (!newer.rebuilds()) {
        waiting.commit = newer.commit;
        waiting.order = newer.order;
        waiting.keepsLive = false;
    } else if (ofRollout || waiting.rebuilds()) {
        waiting.keepsLive = waiting.keepsLive || newer.keepsLive;
    }
    const bool replacesARollback = waiting.source == Source::Rollback && !newer.rebuilds() && !sameCommit;
    if (waiting.source != source && (waiting.gate() || replacesARollback ||
                                     (nowWantsHead && !gateOf(source)) || source == Source::Rollback)) {
        waiting.source = source;
        waiting.heldSince.reset();
        waiting.aged = false;
        waiting.turn = 0;
    }
}

Result<BuildId> intake(const Context& context, const BuildRequest& ask) {
    HEADGATE_TRY(checkBranch(ask.branch));
    HEADGATE_TRY(checkCommit(ask.commit));
    const State& state = context.state();
    const Site& site = state.at(ask.site);
    if (site.removed) {
        return fail(Fault::Conflict, "{} has been removed, so it takes no builds.", site.name);
    }

    if (const Instance* instance = state.find(Instance::idOf(site.id));
        instance && instance->foreign && traitsOf(ask.action).ofOneBranch) {
        return fail(Fault::Conflict,
                    "{} takes no builds: the platform's project of that name is someone else's.", site.name);
    }
    HEADGATE_TRY(checkEnvironment(state, site, ask));
    sweepAhead(context.draft, site.id, ask.branch, ask.action);
    Build asked = buildFor(context, site, ask);
    const std::int64_t order = asked.order;
    const bool wishes = makesAWish(asked) && !ask.retryOf;
    const auto waiting = state.queue(site.id).waitingOn(ask.branch, ask.action, asked.parked);
    if (const auto removal = state.queue(site.id).exclusive(Action::Remove); removal && removal != waiting) {
        return fail(Fault::Conflict, "{} is being removed by {}, so it takes no more builds.", site.name,
                    label(*removal));
    }

    BuildId id;
    if (waiting) {
        id = *waiting;
        context.draft.edit(id, [&](Build& build) {
            if (asked.rebuilds() && !asked.gate() && couldCarryARelease(state, build)) {
                // The rebuild must not take a held commit with it. That comes back once the rebuild has run.
                build.commit.clear();
                build.keepsLive = true;
            }
            const std::string before = build.commit;
            join(build, asked);
            // Start now overruled the conditions for one commit, and not for the next.
            build.forced =
                build.forced && (build.commit == before || !hasConditions(state, site, ask.branch));
            ++build.requests;
            build.submitter = build.submitter == asked.submitter ? build.submitter : Id<Token>{};
            build.epoch = asked.epoch;
        });
        spareFromSweeps(context.draft, id);
    } else {
        if (ask.action == Action::Deploy && !ask.pastLimit && isAtWaitingLimit(state, site.id)) {
            return fail(Fault::TooMany,
                        "{} has {} waiting, which is its limit. Cancel some, or raise it: headgate limit set "
                        "waiting_limit N",
                        site.name, counted(state.queue(site.id).waiting().size(), "build"));
        }
        clearWayFor(context.draft, ask);
        id = context.draft.put(std::move(asked)).id;
        noteRecorded(context.draft, state.at(id));
    }
    noteRequested(context.draft, state.at(id), wishes && state.at(id).order == order);
    if (state.at(id).order == order) {
        propose(context.draft, state.at(id));
    }
    makeWayFor(context.draft, id);
    context.draft.put(Request{.build = id,
                              .at = context.now(),
                              .source = ask.source,
                              .commit = ask.commit,
                              .requester = context.actor.name,
                              .key = ask.key});
    return id;
}

Result<Outcome> handle(const Context& context, const Submit& command) {
    if (!traitsOf(command.source).requestable) {
        return fail(Fault::Invalid, "Builds from {} are recorded by Headgate itself. Choose another source.",
                    nameOf(command.source));
    }
    if (const Request* earlier = command.key.empty() ? nullptr : earlierRequest(context, command.key)) {
        return repeat(context, command, *earlier);
    }
    const auto site = existingSite(context.state(), command.site);
    HEADGATE_TRY(site);
    const SiteQueue& queue = context.state().queue((*site)->id);
    std::map<BuildId, std::string> namedBefore;
    for (const auto waiting :
         {queue.waitingOn(command.branch, Action::Deploy), queue.parkedOn(command.branch)}) {
        if (waiting && !context.state().at(*waiting).commit.empty()) {
            namedBefore[*waiting] = context.state().at(*waiting).commit;
        }
    }
    const Environment* environment = environmentOf(context.state(), (*site)->id, command.branch);
    const bool lifts = environment && isRejected(*environment, command.commit);
    if (lifts) {
        context.draft.edit(environment->id,
                           [&](Environment& asked) { liftRejection(asked, command.commit); });
    }
    const bool revives = environment && environment->wish == Wish::Gone && !environment->preview &&
                         (!command.commit.empty() || command.source == Source::Push);
    const auto id = intake(context, {.site = (*site)->id,
                                     .branch = command.branch,
                                     .commit = command.commit,
                                     .source = command.source,
                                     .key = command.key,
                                     .pushed = revives});
    HEADGATE_TRY(id);
    const Build& build = context.state().at(*id);
    Outcome outcome{.summary = fmt::format("{} {} for {} · {}",
                                           build.requests > 1 ? "Joined waiting build" : "Requested",
                                           label(*id), (*site)->name, command.branch),
                    .builds = {*id}};
    if (namedBefore.contains(*id) && !isSameCommit(namedBefore[*id], build.commit)) {
        outcome.notes.push_back(fmt::format("It was to build {}, and now builds {}.",
                                            shortCommit(namedBefore[*id]),
                                            shortCommit(build.commit, "the branch's head")));
    }
    if (const std::string why =
            command.commit.empty() ? whyNotTheHead(context.state(), build, command.source) : "";
        !why.empty()) {
        outcome.notes = {why};
    }
    if (lifts) {
        outcome.notes.push_back(
            fmt::format("{} was rejected here, and no longer is.", shortCommit(command.commit)));
        context.audit({.action = "lift-rejection",
                       .scope = Scope::site((*site)->name),
                       .summary = fmt::format("Requested the rejected commit {} for {} · {}",
                                              shortCommit(command.commit), (*site)->name, command.branch)});
    }
    return outcome;
}

Result<Outcome> handle(const Context& context, const SubmitMany& command) {
    if (command.sites.empty() || command.sites.size() > SubmitMany::mostSites) {
        return fail(Fault::Invalid,
                    "Choose from 1 to {} sites: these builds pass no gate, and would take every builder.",
                    SubmitMany::mostSites);
    }
    Outcome all;
    for (const std::string& site : command.sites) {
        const auto one = handle(context, Submit{site, command.branch, command.commit});
        HEADGATE_TRY(one);
        all.summary = one->summary;
        all.builds.push_back(one->builds.front());
        all.notes.insert(all.notes.end(), one->notes.begin(), one->notes.end());
    }
    if (command.sites.size() > 1) {
        all.summary = fmt::format("Requested {} of {}: {}", command.branch,
                                  counted(command.sites.size(), "site"), listed(command.sites));
    }
    return all;
}

void moveToFront(Draft& draft, BuildId id, Time at, bool inTeam) {
    const State& state = draft.state();
    draft.edit(id, [&](Build& moved) {
        if (!inTeam || !moved.frontAt || moved.frontInTeam) {
            moved.frontAt = at;
            moved.frontInTeam = inTeam;
        }
        moved.epoch = state.restoreHold() ? moved.epoch : state.epoch();
    });
}

void finish(Draft& draft, BuildId id, BuildState state, std::string_view message) {
    const bool ran = draft.state().at(id).inProgress();
    const Build& ended = draft.edit(id, [&](Build& build) {
        build.state = state;
        build.finishedAt = draft.now();
        build.message = plainLine(message);
        if (!build.headAtStart.empty() &&
            build.headAtStart != followedHeadOf(draft.state(), draft.state().at(build.site), build.branch)) {
            // The head has moved, so the build may have built the old head or the new one.
            build.headAtStart.clear();
        }
    });
    noteFinished(draft, ended, ran);
    noteResult(draft, ended, ran);
    noteProposalsEnded(draft, ended, ran);
    if (ran) {
        noteSlotFreed(draft, ended);
    }
}

std::vector<BuildId> cancelWaitingDeploys(Draft& draft, SiteId site, const std::string& branch,
                                          std::string_view message) {
    std::vector<BuildId> cancelled;
    for (const bool parked : {false, true}) {
        if (const auto waiting = draft.state().queue(site).waitingOn(branch, Action::Deploy, parked)) {
            finish(draft, *waiting, BuildState::Cancelled, message);
            cancelled.push_back(*waiting);
        }
    }
    return cancelled;
}

std::size_t cancelWaiting(Draft& draft, SiteId site, std::string_view message) {
    const SharedSet<BuildId> waiting = draft.state().queue(site).waiting();
    for (const BuildId id : waiting) {
        finish(draft, id, BuildState::Cancelled, message);
    }
    return waiting.size();
}

void want(HistoryRequest& request, const State& /*state*/, const Submit& command) {
    if (!command.key.empty()) {
        request.requestKeys.push_back(command.key);
    }
}

Result<> permit(const Context& context, const Submit& command) {
    if (gateOf(command.source)) {
        return refuseConfined(context, "request bulk work, whose gates all sites share");
    }
    return checkOwnScope(context, Scope::site(command.site));
}

} // namespace headgate
