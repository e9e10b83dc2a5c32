#include "models/core/environments/wanted.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/live.h"
#include "models/core/environments/pins.h"
#include "models/core/environments/proposals.h"
#include "models/core/environments/rejections.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

void forget(Draft& draft, const Environment& environment) {
    draft.edit(environment.id, [&](Environment& old) { old.forgottenAt = draft.now(); });
}

void makeRoomForEnvironment(Draft& draft, const Site& site) {
    const State& state = draft.state();
    const auto known = state.releases().environments.find(site.id.value);
    if (known == state.releases().environments.end() || known->second.size() < Environment::mostOfASite) {
        return;
    }
    std::vector<const Environment*> all;
    for (const auto& [hash, id] : known->second) {
        all.push_back(&state.at(id));
    }
    std::ranges::sort(all, {},
                      [](const Environment* each) { return std::pair(!each->gone(), each->lastBuild); });
    // Forgetting a preview, or a teardown that is due, would leave it up for good.
    const auto oldest = std::ranges::find_if(all, [&](const Environment* each) {
        return each->gone() ||
               (!each->preview && each->wish != Wish::Gone && !isProtectedBranch(state, site, each->name) &&
                !pinOf(state, site, each->name));
    });
    if (oldest != all.end()) {
        forget(draft, **oldest);
    }
}

void forgetOldestGone(Draft& draft, SiteId site) {
    constexpr std::size_t mostRemembered = 20;
    auto gone = environmentsOf(draft.state(), site, true);
    std::erase_if(gone, [](const Environment* each) { return !each->gone(); });
    if (gone.size() > mostRemembered) {
        forget(draft, *std::ranges::min(gone, {}, &Environment::wantedOrder));
    }
}

} // namespace

bool serves(const Environment& environment, const Build& build) {
    if (build.action == Action::Teardown || !wantsADeploy(environment)) {
        return build.action == Action::Teardown && environment.wish == Wish::Gone;
    }
    return build.order >= environment.wantedOrder &&
           (build.commit.empty() ? environment.wish == Wish::Head && makesAWish(build)
                                 : isSameCommit(build.commit, environment.wantedCommit));
}

bool makesAWish(const Build& build) {
    const SourceTraits& source = traitsOf(build.source);
    return build.action == Action::Teardown ||
           (build.action == Action::Deploy && !build.rebuilds() && !source.goesBack && !source.ofRollout &&
            build.source != Source::External);
}

bool isStillWanted(const State& state, const Build& build) {
    const Environment* environment =
        traitsOf(build.action).ofOneBranch ? environmentOf(state, build.site, build.branch) : nullptr;
    return !environment || ((environment->wish == Wish::Gone) == (build.action == Action::Teardown) &&
                            !isRejected(*environment, build.commit));
}

void wishFor(Environment& environment, const Build& build) {
    const Wish wish = build.action == Action::Teardown ? Wish::Gone
                      : build.commit.empty()           ? Wish::Head
                                                       : Wish::Commit;
    environment.failedTeardowns = wish == Wish::Gone ? environment.failedTeardowns : 0;
    environment.wish = wish;
    environment.fate = Fate::Owed;
    environment.wantedBy = build.source;
    environment.wantedCommit = CompactText::common(build.commit);
    environment.wantedOrder = build.order;
    environment.skippedCommit.clear();
    environment.retryAt.reset();
}

bool wouldBePreview(const State& state, const Site& site, const std::string& branch) {
    const Repository* repository =
        site.previews && branch.starts_with("pr-") ? knownRepositoryOf(state, site) : nullptr;
    const PullRequest* pull = repository ? openPullRequest(state, repository->id, branch) : nullptr;
    return pull && !pull->fromFork && !headOf(state, repository->id, branch);
}

Environment environmentToBe(const State& state, const Site& site, const std::string& branch) {
    Environment environment{.site = site.id, .name = branch, .preview = wouldBePreview(state, site, branch)};
    for (const Build* build : unfinishedOn(state, site.id, branch)) {
        if (makesAWish(*build) && build->order >= environment.wantedOrder) {
            wishFor(environment, *build);
        }
    }
    return environment;
}

const Environment& addEnvironment(Draft& draft, Environment environment) {
    makeRoomForEnvironment(draft, draft.state().at(environment.site));
    return draft.put(std::move(environment));
}

const Environment& keepEnvironment(Draft& draft, SiteId site, const std::string& branch) {
    const State& state = draft.state();
    const Environment* known = environmentOf(state, site, branch);
    return known ? *known : addEnvironment(draft, environmentToBe(state, state.at(site), branch));
}

void forgetEnvironments(Draft& draft, SiteId site) {
    for (const Environment* environment : environmentsOf(draft.state(), site, true)) {
        forget(draft, *environment);
    }
}

void noteRequested(Draft& draft, const Build& build, bool anew) {
    const State& state = draft.state();
    const Site& site = state.at(build.site);
    if (draft.replays || !traitsOf(build.action).ofOneBranch) {
        return;
    }
    const Environment* known = environmentOf(state, site.id, build.branch);
    if (!known) {
        // A flood may have a branch for each build. Until one has run, its builds say all that there is to
        // say.
        if (build.action == Action::Teardown || wouldBePreview(state, site, build.branch) ||
            build.branch == productionBranchOf(state, site)) {
            keepEnvironment(draft, site.id, build.branch);
        }
        return;
    }
    draft.edit(known->id, [&](Environment& environment) {
        if (anew) {
            const bool revived = environment.gone() && build.action == Action::Deploy;
            environment.preview = revived ? wouldBePreview(state, site, build.branch) : environment.preview;
            wishFor(environment, build);
        } else if (serves(environment, build) && makesAWish(build) && environment.fate != Fate::Rejected) {
            environment.fate = Fate::Owed;
            environment.retryAt.reset();
        }
    });
    // The pin may end before the cycle does, and must not then free a commit that has been left.
    if (const auto parked = anew ? state.queue(site.id).parkedOn(build.branch) : std::nullopt;
        parked && *parked != build.id) {
        finish(draft, *parked, BuildState::Skipped, "Its commit is no longer the one that is wanted.");
    }
}

void noteUnbuilt(Draft& draft, Id<Environment> id, const std::string& commit, Fate fate) {
    const State& state = draft.state();
    const Environment& environment = draft.edit(id, [&](Environment& pushed) {
        wishFor(pushed, {.commit = commit, .source = Source::Push, .order = state.nextId<Request>().value});
        pushed.fate = fate;
    });
    for (const Build* build : unfinishedOn(state, environment.site, environment.name)) {
        if (build->waiting() && makesAWish(*build) && !targetOf(state, *build)) {
            finish(draft, build->id, BuildState::Skipped,
                   fmt::format("Its branch has been moved to {}.", shortCommit(commit)));
            endProposalsOn(draft, environment);
        }
    }
}

void noteGone(Draft& draft, Id<Environment> id) {
    const State& state = draft.state();
    const Environment& environment = draft.edit(id, [](Environment& gone) {
        // If it has been asked for again meanwhile, that wish stands.
        const bool wanted = wantsADeploy(gone);
        gone = {.id = gone.id,
                .site = gone.site,
                .name = gone.name,
                .preview = gone.preview,
                .wish = wanted ? gone.wish : Wish::Gone,
                .fate = !wanted                        ? Fate::Met
                        : gone.fate == Fate::Cancelled ? Fate::Cancelled
                                                       : Fate::Owed,
                .wantedBy = gone.wantedBy,
                .wantedCommit = wanted ? gone.wantedCommit : CompactText(),
                .wantedOrder = gone.wantedOrder,
                .rejected = gone.rejected,
                .lastBuild = gone.lastBuild};
    });
    if (const Control* pin = pinOf(state, state.at(environment.site), environment.name)) {
        endControl(draft, pin->id);
        unpark(draft, environment.site, environment.name);
        draft.put(AuditEntry{.at = draft.now(),
                             .actor = Actor::scheduler().name,
                             .action = "lapse",
                             .scope = pin->scope,
                             .summary = capitalised(nounFor(*pin)) + " ended with its environment"});
    }
    forgetOldestGone(draft, environment.site);
}

} // namespace headgate
