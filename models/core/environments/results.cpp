#include "models/core/environments/results.h"

#include "models/core/base/commits.h"
#include "models/core/environments/live.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

void forget(Draft& draft, const Environment& branch) {
    draft.edit(branch.id, [&](Environment& gone) { gone.forgottenAt = draft.now(); });
}

void makeRoomForBranch(Draft& draft, const Site& site) {
    const State& state = draft.state();
    const auto known = state.releases().branches.find(site.id.value);
    if (known == state.releases().branches.end() || known->second.size() < Environment::mostOfASite) {
        return;
    }
    auto all = environmentsOf(state, site.id);
    std::ranges::sort(all, {}, &Environment::lastBuild);
    const auto oldest = std::ranges::find_if(all, [&](const Environment* branch) {
        return !isProtectedBranch(state, site, branch->name) && !pinOf(state, site, branch->name);
    });
    if (oldest != all.end()) {
        forget(draft, **oldest);
    }
}

char letterOf(const Build& build) {
    if (build.state == BuildState::Success) {
        return Environment::success;
    }
    return build.state == BuildState::Error && !build.lost ? Environment::failure : Environment::stopped;
}

void addResult(Environment& branch, const Build& build, bool published) {
    const char letter = letterOf(build);
    branch.results.erase(0, branch.results.size() == Environment::mostResults ? 1 : 0);
    branch.results += letter;
    branch.lastBuild = build.id;
    if (letter == Environment::failure) {
        branch.failedBuild = build.id;
        branch.error = build.message;
    } else if (letter == Environment::success) {
        branch.failedBuild.reset();
        branch.error.clear();
        const Duration took = *build.finishedAt - *build.startedAt;
        branch.usualTime = (branch.usualTime.value_or(took) * 3 + took) / 4;
    }
    if (std::string commit = deployedCommitOf(build); published && !isSameCommit(commit, branch.liveCommit)) {
        // A commit that was rolled back must not become the target of the next rollback.
        const bool wentBack = traitsOf(build.source).goesBack;
        branch.earlierCommit = wentBack ? "" : std::move(branch.liveCommit);
        branch.liveCommit = std::move(commit);
        branch.liveBuild = build.id;
        branch.liveSince = build.finishedAt;
        branch.liveOrder = build.order;
    }
}

void extendRun(Draft& draft, std::optional<Source> source, const std::string& subject, const Build& build) {
    constexpr std::size_t longestRun = 10;
    const auto& runs = draft.state().all<FailureRun>();
    const auto found = std::ranges::find_if(runs, [&](const auto& entry) {
        return entry.second.live() && entry.second.source == source && entry.second.subject == subject;
    });
    const bool failed = build.state == BuildState::Error;
    if (subject.empty() || (found == runs.end() && !failed)) {
        return;
    }
    FailureRun run = found == runs.end() ? FailureRun{.source = source, .subject = subject} : found->second;
    if (source && !failed) {
        // A run that is long enough to halt stays, so that its work is halted before anything else starts.
        run.over = run.sites.size() < failuresThatHalt;
        draft.update(std::move(run));
        return;
    }
    if (!source && draft.now() - run.at > 1h) {
        run.sites.clear();
        run.errors.clear();
    }
    run.at = draft.now();
    run.sites.push_back(draft.state().at(build.site).name);
    run.errors.emplace_back(!failed ? "" : build.message.empty() ? "It failed." : build.message.str());
    if (run.sites.size() > longestRun) {
        run.sites.erase(run.sites.begin());
        run.errors.erase(run.errors.begin());
    }
    run.over = std::ranges::all_of(std::span(run.errors).last(std::min(run.errors.size(), longestRun / 2)),
                                   &std::string::empty);
    draft.put(std::move(run));
}

/// Whether having been built makes this branch its site's production, where nothing else says which is.
bool mayBeProduction(const std::string& branch) {
    return branch == "main" || branch == "master";
}

void noteOnBranch(Draft& draft, const Build& build) {
    const State& state = draft.state();
    const Site& site = state.at(build.site);
    // A replay has no commits and no failures. Only the overlap `replace` needs its results, for
    // the usual build time.
    if (draft.replays && !mayBeProduction(build.branch) && site.overlap != Overlap::Replace) {
        return;
    }
    const Environment* known = environmentOf(state, site.id, build.branch);
    const char letter = letterOf(build);
    if (letter == Environment::success ? !state.all<FailureRun>().empty()
                                       : letter == Environment::failure && !(known && known->failing())) {
        if (!haltOf(state, site, build.branch, build.source)) {
            extendRun(draft, build.source, haltSubjectOf(state, site, build.branch, build.source), build);
        }
        if (build.source != Source::Rollout) { // A rollout has its own alert.
            extendRun(draft, std::nullopt, build.backend, build);
        }
    }
    // A build that deployed the wrong commit has failed, and that commit is live all the same.
    const bool published = letter == Environment::success || build.wrongCommit;
    if (known) {
        draft.edit(known->id, [&](Environment& branch) { addResult(branch, build, published); });
        return;
    }
    // A look ahead skips these branches, because a backlog may have one for each build, and only a request or
    // a rollout would ask about them.
    if (draft.looksAhead && state.releases().holding.empty() && !mayBeProduction(build.branch)) {
        return;
    }
    makeRoomForBranch(draft, site);
    Environment branch{.site = site.id, .name = build.branch};
    addResult(branch, build, published);
    draft.put(std::move(branch));
}

void noteOnTarget(Draft& draft, const RolloutTarget& before, const Build& build, bool ran) {
    const bool reverting = before.state == TargetState::Reverting;
    const bool replaced = hasLostItsBuild(draft.state(), before, build) ||
                          (build.gaveWay() && build.state != BuildState::Success);
    draft.edit(before.id, [&](RolloutTarget& target) {
        if (!replaced && build.state == BuildState::Success) {
            target.state = reverting ? TargetState::Reverted : TargetState::Succeeded;
            target.note.clear();
            return;
        }
        const bool failed = !replaced && (ran || build.state == BuildState::Error);
        target.state = reverting ? TargetState::NotReverted
                       : failed  ? TargetState::Failed
                                 : TargetState::PassedOver;
        target.note = replaced                ? "It was given another commit."
                      : build.message.empty() ? "It was stopped."
                                              : build.message.str();
    });
}

/// An instance that is made during its app's rollout has the last good commit, and still needs the new one.
void joinLastWave(Draft& draft, const Build& creation) {
    const State& state = draft.state();
    const Rollout* hold = holdOn(state, state.at(creation.site), creation.branch);
    if (hold && !hold->endedAt && hold->state != RolloutState::Reverting &&
        targetsOf(state, creation.site).empty()) {
        draft.put(RolloutTarget{.rollout = hold->id,
                                .site = creation.site,
                                .branch = creation.branch,
                                .wave = hold->waves - 1,
                                .earlierCommit = deployedCommitOf(creation)});
    }
}

} // namespace

void chooseCommit(const State& state, Build& starting) {
    if (!starting.commit.empty() || !traitsOf(starting.action).deploys) {
        return;
    }
    const Site& site = state.at(starting.site);
    const Rollout* hold = traitsOf(starting.source).rebuilds ? holdOn(state, site, starting.branch) : nullptr;
    if (hold && !targetOf(state, starting)) {
        starting.commit = commitUnderHold(state, *hold, site.id, starting.branch, starting.action);
    }
    starting.headAtStart = starting.commit.empty() ? followedHeadOf(state, site, starting.branch) : "";
}

void noteTargetStarted(Draft& draft, const Build& build) {
    const State& state = draft.state();
    const RolloutTarget* found = targetOf(state, build);
    if (!found || found->state != TargetState::Building) {
        return;
    }
    if (!found->touched) {
        draft.edit(found->id, [&](RolloutTarget& target) {
            target.touched = true;
            target.earlierCommit = liveCommitOf(state, build.site, build.branch);
        });
    }
    if (const auto rate = state.at(found->rollout).rate) {
        draft.edit(found->rollout, [&](Rollout& rollout) {
            rollout.nextAt = draft.now() + (Duration(1h) + Duration(*rate - 1)) / *rate;
        });
    }
}

void withdraw(Draft& draft, TargetId id) {
    const Build& build = draft.state().at(*draft.state().at(id).build);
    draft.edit(id, [](RolloutTarget& target) {
        // A revert takes only targets that have succeeded or failed.
        target.state = target.state == TargetState::Reverting ? TargetState::Failed : TargetState::Waiting;
        target.build.reset();
    });
    if (traitsOf(build.source).ofRollout) {
        finish(draft, build.id, BuildState::Skipped, "Its rollout took it back before it started.");
    } else if (traitsOf(build.source).rebuilds) {
        // The request that joined it still needs a build, of the commit that is live.
        draft.edit(build.id, [](Build& joined) { joined.commit.clear(); });
    }
}

std::string deployedCommitOf(const Build& build) {
    return !build.builtCommit.empty() ? build.builtCommit
           : isHash(build.commit)     ? build.commit
                                      : build.headAtStart;
}

void noteResult(Draft& draft, const Build& build, bool ran) {
    const State& state = draft.state();
    const bool succeeded = build.state == BuildState::Success;
    if (ran && (succeeded || !build.gaveWay()) && traitsOf(build.action).deploys) {
        noteOnBranch(draft, build);
    }
    if (succeeded && build.action == Action::Create) {
        joinLastWave(draft, build);
    }
    if (const Environment* gone = succeeded && build.action == Action::Teardown
                                      ? environmentOf(state, build.site, build.branch)
                                      : nullptr) {
        forget(draft, *gone);
    }
    if (const RolloutTarget* target = build.lost ? nullptr : targetOf(state, build)) {
        noteOnTarget(draft, *target, build, ran);
    }
}

void forgetEnvironments(Draft& draft, SiteId site) {
    for (const Environment* branch : environmentsOf(draft.state(), site)) {
        forget(draft, *branch);
    }
}

} // namespace headgate
