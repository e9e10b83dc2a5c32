#include "models/core/environments/results.h"

#include "models/core/base/commits.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/causes.h"
#include "models/core/environments/live.h"
#include "models/core/environments/pace.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/trials.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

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

void noteOnTarget(Draft& draft, const RolloutTarget& before, const Build& build, bool ran, bool checking) {
    const bool reverting = before.state == TargetState::Reverting;
    const bool replaced = hasLostItsBuild(draft.state(), before, build) ||
                          (build.gaveWay() && build.state != BuildState::Success);
    draft.edit(before.id, [&](RolloutTarget& target) {
        if (!replaced && build.state == BuildState::Success) {
            target.state = reverting  ? TargetState::Reverted
                           : checking ? TargetState::Checking
                                      : TargetState::Succeeded;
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
    if ((!starting.commit.empty() && !starting.keepsLive) || !traitsOf(starting.action).deploys) {
        return;
    }
    const Site& site = state.at(starting.site);
    starting.keepsLive = starting.keepsLive || whatKeepsLive(state, starting) != KeptBy::Nothing;
    if (starting.keepsLive && !pinOf(state, site, starting.branch) && !targetOf(state, starting)) {
        const std::string live = commitToKeep(state, starting);
        starting.commit = live.empty() ? starting.commit : live;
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
    } else if (traitsOf(build.source).rebuilds || build.keepsLive) {
        // The request that joined it still needs a build, of the commit that is live.
        draft.edit(build.id, [](Build& joined) { joined.commit.clear(); });
    }
}

void noteOnRuns(Draft& draft, const Build& build, bool wasFailing) {
    const State& state = draft.state();
    const char letter = letterOf(build);
    if (letter == Environment::stopped ||
        (letter == Environment::success && state.all<FailureRun>().empty())) {
        return;
    }
    const Site& site = state.at(build.site);
    if (letter == Environment::failure && wasFailing) {
        return;
    }
    if (!haltOf(state, site, build.branch, build.source)) {
        extendRun(draft, build.source, haltSubjectOf(state, site, build.branch, build.source), build);
    }
    if (build.source != Source::Rollout) { // A rollout has its own alert.
        extendRun(draft, std::nullopt, build.backend, build);
    }
}

void noteResult(Draft& draft, const Build& build, bool ran) {
    const State& state = draft.state();
    const bool succeeded = build.state == BuildState::Success;
    bool checking = false;
    bool wasFailing = false;
    if (traitsOf(build.action).deploys) {
        const bool checks = !state.all<Check>().empty();
        const BeforeTheEnd before = checks || !succeeded ? noteBeforeTheEnd(state, build) : BeforeTheEnd{};
        wasFailing = before.failing;
        if (succeeded && ran && !draft.looksAhead && !draft.replays) {
            notePace(draft, build);
        }
        noteDeployEnded(draft, build, ran);
        checking = checks && assessAfter(draft, build, before);
        if (ran && !checking && (succeeded || !build.gaveWay())) {
            noteOnRuns(draft, build, before.failing);
        }
    } else if (build.action == Action::Teardown) {
        noteTeardownEnded(draft, build);
    }
    if (succeeded && build.action == Action::Create) {
        joinLastWave(draft, build);
    }
    const Cause* cause = letterOf(build) == Environment::failure && ran && !draft.looksAhead
                             ? &noteCause(draft, build, wasFailing)
                             : nullptr;
    noteRetryEnded(draft, build);
    const RolloutTarget* target = build.lost ? nullptr : targetOf(state, build);
    if (!target) {
        return;
    }
    const Rollout& rollout = state.at(target->rollout);
    noteOnTarget(draft, *target, build, ran, checking && rollout.state != RolloutState::Reverting);
    if (target->state == TargetState::Succeeded) {
        noteTrial(draft, *target, true);
    } else if (target->state == TargetState::Failed && cause && cause->firstAt >= rollout.startedAt) {
        draft.edit(rollout.id, [&](Rollout& failing) { failing.newCauses.push_back(cause->id); });
    }
}

} // namespace headgate
