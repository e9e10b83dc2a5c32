#include "models/core/environments/needs.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/environments/pins.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/wanted.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// Ends the waiting builds that would deploy something that is no longer wanted.
void dropUnwanted(Draft& draft, const Environment& environment) {
    const State& state = draft.state();
    for (const Build* build : unfinishedOn(state, environment.site, environment.name)) {
        if (!build->waiting() || build->action != Action::Deploy) {
            continue;
        }
        if (!build->keepsLive && isRejected(environment, build->commit)) {
            finish(draft, build->id, BuildState::Skipped,
                   fmt::format("{} has been rejected here.", shortCommit(build->commit)));
        } else if (build->parked && (!serves(environment, *build) || environment.fate == Fate::Rejected)) {
            finish(draft, build->id, BuildState::Skipped, "Its commit is no longer the one that is wanted.");
        }
    }
}

void request(const Context& context, const Environment& environment, Action action) {
    const SourceTraits& wantedBy = traitsOf(environment.wantedBy);
    const bool keepsItsSource = wantedBy.pushed || (wantedBy.requestable && !wantedBy.rebuilds);
    const auto build = intake(context, {.site = environment.site,
                                        .branch = environment.name,
                                        .commit = environment.wantedCommit,
                                        .action = action,
                                        .source = keepsItsSource ? environment.wantedBy : Source::Api,
                                        .pastLimit = true,
                                        .pushed = true});
    if (!build) {
        context.draft.edit(environment.id, [&](Environment& refused) {
            refused.fate = Fate::Failed;
            refused.error = build.error().message;
            refused.retryAt.reset();
        });
    }
}

void converge(const Context& context, const Environment& environment) {
    const State& state = context.state();
    Draft& draft = context.draft;
    if (!environment.rejected.empty() || !state.queue(environment.site).parked().empty()) {
        dropUnwanted(draft, environment);
    }
    // A build that made way for an automatic rollback goes on once that no longer waits.
    if (const SiteQueue& queue = state.queue(environment.site);
        queue.parkedOn(environment.name) && !queue.waitingOn(environment.name, Action::Deploy) &&
        !pinOf(state, state.at(environment.site), environment.name)) {
        unpark(draft, environment.site, environment.name);
    }
    const Need need = needOf(state, environment, context.now());
    if (need == Need::Teardown && isProtectedBranch(state, state.at(environment.site), environment.name)) {
        draft.edit(environment.id, [](Environment& kept) {
            kept.wish = Wish::Nothing;
            kept.fate = Fate::Met;
            kept.failedTeardowns = 0;
            kept.retryAt.reset();
        });
    } else if (need == Need::Teardown || need == Need::Deploy) {
        request(context, environment, need == Need::Deploy ? Action::Deploy : Action::Teardown);
    } else if (need == Need::Person && environment.fate == Fate::Owed) {
        draft.edit(environment.id, [](Environment& behind) { behind.fate = Fate::Rejected; });
    }
}

} // namespace

Need needOf(const State& state, const Environment& environment, Time now) {
    if (environment.fate == Fate::Met) {
        return Need::Nothing;
    }
    if (environment.fate != Fate::Owed && !environment.retryAt) {
        return Need::Person;
    }
    if (environment.retryAt > now || !unfinishedOn(state, environment.site, environment.name).empty()) {
        return Need::Time;
    }
    if (environment.wish == Wish::Gone) {
        return Need::Teardown;
    }
    const bool rejected = environment.wantedCommit.empty()
                              ? isHeadRejected(state, environment, Source::Api)
                              : isRejected(environment, environment.wantedCommit);
    return rejected ? Need::Person : Need::Deploy;
}

void convergeEnvironments(const Context& context) {
    const State& state = context.state();
    if (context.draft.replays) {
        return;
    }
    std::vector<Id<Environment>> touched = context.draft.written<Environment>();
    for (const BuildId id : context.draft.written<Build>()) {
        // The end of a build that ran has written its environment already.
        if (const Build& build = state.at(id); !build.inProgress() && build.state != BuildState::Success) {
            if (const Environment* environment = environmentOf(state, build.site, build.branch)) {
                touched.push_back(environment->id);
            }
        }
    }
    for (const auto& [due, id] : state.releases().teardownRetries) {
        if (due > context.now()) {
            break;
        }
        touched.push_back(id);
    }
    for (const Id<Environment> id : touched) {
        if (const Environment& environment = state.at(id); environment.live()) {
            converge(context, environment);
        }
    }
}

std::string describeNextDeploy(const State& state, const Environment& environment, Time now) {
    const std::string wanted = describeCommit(state, environment.site, environment.wantedCommit);
    const std::string live =
        describeCommit(state, environment.site, environment.liveCommit(), "What is live");
    switch (wantsADeploy(environment) ? needOf(state, environment, now) : Need::Nothing) {
    case Need::Nothing:
        return fmt::format("{} stays: nothing newer is wanted.", live);
    case Need::Person:
        return fmt::format("Nothing is deployed until the next push or request, because {} {}.", wanted,
                           environment.fate == Fate::Failed      ? "failed"
                           : environment.fate == Fate::Cancelled ? "was cancelled"
                           : environment.fate == Fate::Skipped   ? "was skipped"
                                                                 : "is rejected");
    default:
        return fmt::format("This deploys {} to {}.", wanted, environment.name);
    }
}

} // namespace headgate
