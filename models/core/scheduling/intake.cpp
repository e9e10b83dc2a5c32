#include "models/core/scheduling/intake.h"

#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/handlers.h"
#include "models/core/scheduling/instances.h"
#include "models/core/scheduling/sweeps.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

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

} // namespace

void join(Build& waiting, const std::string& commit, Source source) {
    if (gateOf(source) && source != Source::BulkPush) {
        return; // A bulk request never displaces a pushed commit, nor moves a build behind a gate.
    }
    waiting.commit = commit;
    if (waiting.gate() && waiting.source != source) {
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
        instance && instance->foreign && isAboutOneBranch(ask.action)) {
        return fail(Fault::Conflict,
                    "{} takes no builds: the platform's project of that name is someone else's.", site.name);
    }
    sweepAhead(context.draft, site.id, ask.branch, ask.action);
    const auto waiting = state.queue(site.id).waitingOn(ask.branch, ask.action);
    if (const auto removal = state.queue(site.id).exclusive(Action::Remove); removal && removal != waiting) {
        return fail(Fault::Conflict, "{} is being removed by {}, so it takes no more builds.", site.name,
                    label(*removal));
    }

    BuildId id;
    if (waiting) {
        id = context.draft
                 .edit(*waiting,
                       [&](Build& build) {
                           join(build, ask.commit, ask.source);
                           ++build.requests;
                           build.epoch = state.epoch();
                       })
                 .id;
        spareFromSweeps(context.draft, id);
    } else {
        if (ask.action == Action::Deploy && !ask.pastLimit && isAtWaitingLimit(state, site.id)) {
            return fail(Fault::TooMany,
                        "{} has {} waiting, which is its limit. Cancel some, or raise it: headgate limit set "
                        "waiting_limit N",
                        site.name, counted(state.queue(site.id).waiting().size(), "build"));
        }
        if (ask.action == Action::Remove) {
            cancelWaiting(context.draft, site.id, "The site is being removed.");
        }
        const bool tearing = ask.action == Action::Teardown;
        if (const auto opposite =
                state.queue(site.id).waitingOn(ask.branch, tearing ? Action::Deploy : Action::Teardown);
            opposite && isAboutOneBranch(ask.action)) {
            finish(context.draft, *opposite, BuildState::Cancelled,
                   tearing ? "Its environment is being torn down." : "Its branch is wanted again.");
        }
        id = context.draft
                 .put(Build{.site = site.id,
                            .branch = ask.branch,
                            .commit = ask.commit,
                            .action = ask.action,
                            .source = ask.source,
                            .retryOf = ask.retryOf,
                            .epoch = state.epoch(),
                            .requestedAt = context.now(),
                            .turn = ask.turn})
                 .id;
        noteRecorded(context.draft, state.at(id));
    }
    context.draft.put(Request{.build = id,
                              .at = context.now(),
                              .source = ask.source,
                              .commit = ask.commit,
                              .requester = context.actor.name,
                              .key = ask.key});
    return id;
}

Result<Outcome> handle(const Context& context, const Submit& command) {
    if (command.source == Source::Prewarm || command.source == Source::Claim ||
        command.source == Source::Removal || command.source == Source::External ||
        command.source == Source::BulkPush) {
        return fail(Fault::Invalid, "Builds from {} are recorded by Headgate itself. Choose another source.",
                    nameOf(command.source));
    }
    if (const Request* earlier = command.key.empty() ? nullptr : earlierRequest(context, command.key)) {
        return repeat(context, command, *earlier);
    }
    const auto site = existingSite(context.state(), command.site);
    HEADGATE_TRY(site);
    const auto id = intake(context, {.site = (*site)->id,
                                     .branch = command.branch,
                                     .commit = command.commit,
                                     .source = command.source,
                                     .key = command.key});
    HEADGATE_TRY(id);
    const bool joined = context.state().at(*id).requests > 1;
    return Outcome{.summary = fmt::format("{} {} for {} · {}", joined ? "Joined waiting build" : "Requested",
                                          label(*id), (*site)->name, command.branch),
                   .builds = {*id}};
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
    }
    if (command.sites.size() > 1) {
        all.summary = fmt::format("Requested {} of {}: {}", command.branch,
                                  counted(command.sites.size(), "site"), listed(command.sites));
    }
    return all;
}

void moveToFront(Draft& draft, BuildId id, Time at) {
    const State& state = draft.state();
    draft.edit(id, [&](Build& moved) {
        moved.frontAt = at;
        moved.epoch = state.restoreHold() ? moved.epoch : state.epoch();
    });
}

void finish(Draft& draft, BuildId id, BuildState state, std::string_view message) {
    const bool ran = draft.state().at(id).inProgress();
    const Build& ended = draft.edit(id, [&](Build& build) {
        build.state = state;
        build.finishedAt = draft.now();
        build.message = plainLine(message);
    });
    noteFinished(draft, ended, ran);
}

std::size_t cancelWaiting(Draft& draft, SiteId site, std::string_view message) {
    const std::set<BuildId> waiting = draft.state().queue(site).waiting();
    for (const BuildId id : waiting) {
        finish(draft, id, BuildState::Cancelled, message);
    }
    return waiting.size();
}

} // namespace headgate
