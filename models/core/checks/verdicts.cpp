#include "models/core/checks/verdicts.h"

#include "models/core/base/commits.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/results.h"
#include "models/core/environments/trials.h"
#include "models/core/releases/rollback_target.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

constexpr int rollbacksThatPin = 3;

bool rollsBackByItself(const State& state, const Site& site) {
    const Instance* instance = state.find(Instance::idOf(site.id));
    return site.autoRollback || (instance && state.at(instance->app).policy.autoRollback);
}

/// Returns the newest deployment of another commit that is not rejected, by preference not one of unknown
/// worth. After a bad rebuild it returns the live one, if an earlier deploy of that is kept.
const Deployment* deploymentToGoBackTo(const Environment& environment, const Assessment& assessment) {
    if (assessment.rebuilt) {
        return keptDeployOf(environment, environment.liveCommit()) ? &environment.deployments.front()
                                                                   : nullptr;
    }
    const Deployment* newest = earlierDeployment(environment);
    const auto trusted = std::ranges::find_if(environment.deployments, [&](const Deployment& each) {
        return newest && &each >= newest && !each.commit.empty() && each.verdict != CheckVerdict::Unknown &&
               !isRejected(environment, each.commit);
    });
    const Deployment* chosen = trusted == environment.deployments.end() ? newest : &*trusted;
    return chosen && !chosen->commit.empty() ? chosen : nullptr;
}

void noteOnInstance(Draft& draft, const Environment& environment, const Assessment& assessment, bool bad) {
    const Instance* instance = draft.state().find(Instance::idOf(environment.site));
    if (!instance || instance->branch != environment.name) {
        return;
    }
    const bool created = instance->creation == assessment.build;
    const bool failedCreation = bad && created && instance->status == InstanceStatus::Unclaimed;
    draft.edit(instance->id, [&](Instance& judged) {
        judged.lastDeployFailed = bad || (judged.lastDeployFailed && environment.failing());
        judged.status = failedCreation ? InstanceStatus::Failed : judged.status;
    });
    draft.edit(instance->app, [&](App& app) {
        if (created && bad) {
            app.noteFailedCreation(draft.now());
        } else if (created) {
            app.failures = 0;
            app.retryAt.reset();
        }
    });
}

void noteVerdictOnTarget(Draft& draft, const Assessment& assessment, const std::string& why) {
    const RolloutTarget* target = targetAwaiting(draft.state(), assessment);
    if (!target) {
        return;
    }
    const bool awaited = target->state == TargetState::Checking;
    const bool bad = assessment.verdict == CheckVerdict::Bad;
    // A deploy whose checks were taken away before its verdict proves nothing.
    const bool unknown =
        assessment.verdict == CheckVerdict::Unknown || assessment.verdict == CheckVerdict::Unchecked;
    // In an outage, and while it is judged again, it stays as it is.
    const bool undecided = assessment.stage == Stage::Outage || assessment.verdict == CheckVerdict::Checking;
    draft.edit(target->id, [&](RolloutTarget& judged) {
        judged.state = undecided ? judged.state
                       : bad     ? TargetState::Failed
                       : unknown ? TargetState::Unproven
                                 : TargetState::Succeeded;
        judged.note = bad || unknown ? why : "";
    });
    if (undecided) {
        return;
    }
    draft.edit(target->rollout, [&](Rollout& rollout) {
        rollout.bad += bad ? 1 : 0;
        rollout.unknown += unknown && awaited ? 1 : 0;
    });
    if (awaited && !assessment.again) {
        noteTrial(draft, *target, !bad && !unknown);
    }
}

void rollBack(const Context& context, const Environment& environment, const std::string& to) {
    const State& state = context.state();
    Draft& draft = context.draft;
    const Site& site = state.at(environment.site);
    const std::string from = describeCommit(state, site.id, environment.liveCommit(), "an unknown commit");
    const bool blamed = environment.blamed;
    const bool ofARebuild =
        isSameCommit(to, environment.liveCommit()); // A pin would not keep the next one away.
    noteGoingBack(draft, environment.id, to);
    draft.edit(environment.id, [&](Environment& counted) {
        counted.automaticRollbacks += ofARebuild ? 0 : 1;
        counted.blamed = blamed;
    });
    makeWayForRollback(draft, site.id, environment.name, false);
    const bool pins = !ofARebuild && environment.automaticRollbacks >= rollbacksThatPin;
    if (pins) {
        draft.put(newControl(context, effect::Pin{environment.name, to}, Scope::site(site.name),
                             fmt::format("{} deploys in a row failed their checks", rollbacksThatPin),
                             std::nullopt));
    }
    const auto build = intake(context, {.site = site.id,
                                        .branch = environment.name,
                                        .commit = to,
                                        .source = Source::Rollback,
                                        .pastLimit = true});
    if (build) {
        moveToFront(draft, *build, context.now(), false);
        context.audit({.action = "rollback",
                       .scope = Scope::site(site.name),
                       .summary = fmt::format(
                           "Rolling {} · {} back from {} to {} with {}{}", site.name, environment.name, from,
                           ofARebuild ? "its earlier deploy" : describeCommit(state, site.id, to),
                           label(*build), pins ? ", and pinned it" : ""),
                       .reason = "It failed its checks"});
    }
}

/// An automatic rollback that still waits would replace a site that has been mended.
void callRollbackOff(Draft& draft, const Environment& environment) {
    const State& state = draft.state();
    const auto waiting = state.queue(environment.site).waitingOn(environment.name, Action::Deploy);
    if (waiting && state.at(*waiting).source == Source::Rollback &&
        !pinOf(state, state.at(environment.site), environment.name)) {
        finish(draft, *waiting, BuildState::Skipped, "The site passes its checks again.");
    }
}

void tryRollback(const Context& context, const Assessment& assessment) {
    const State& state = context.state();
    const Environment* environment = state.find(assessment.environment);
    const Site* site = environment && environment->live() ? state.find(environment->site) : nullptr;
    const Deployment* to = site && environment->verdict() == CheckVerdict::Bad &&
                                   rollsBackByItself(state, *site) && environment->wish != Wish::Gone &&
                                   !pinOf(state, *site, environment->name) &&
                                   assessment.epoch == state.epoch()
                               ? deploymentToGoBackTo(*environment, assessment)
                               : nullptr;
    if (to && !state.queue(site->id).deployingOn(environment->name).empty()) {
        return;
    }
    endAssessment(context.draft, assessment.id);
    if (to) {
        rollBack(context, *environment, std::string(to->commit));
    }
}

void alertOfBadDeploy(const Context& context, const Environment& environment) {
    constexpr int mostOpen = 10;
    const State& state = context.state();
    const Site& site = state.at(environment.site);
    const auto open = std::ranges::count(state.all<Alert>(), Trouble::BadDeploy,
                                         [](const auto& entry) { return entry.second.trouble; });
    if (environment.name == productionBranchOf(state, site) && open < mostOpen) {
        context.raiseAlert(Trouble::BadDeploy, site.name,
                           describeBadDeploy(state, environment, context.now()));
    }
}

} // namespace

void giveVerdict(const Context& context, const Assessment& assessment, CheckVerdict verdict,
                 const std::string& why, bool final) {
    const State& state = context.state();
    Draft& draft = context.draft;
    const Environment& environment = state.at(assessment.environment);
    const Site& site = state.at(environment.site);
    const bool bad = verdict == CheckVerdict::Bad;
    // A rebuild that is bad blames its input, and a pin's commit is an operator's choice.
    const bool blamesTheCommit = bad && !assessment.rebuilt && !pinOf(state, site, environment.name);
    draft.edit(assessment.id, [&](Assessment& judged) {
        judged.judgedAt = judged.verdict != verdict || final ? draft.now() : judged.judgedAt;
        judged.verdict = verdict;
        judged.stage = !final ? judged.stage : bad ? Stage::RollBack : Stage::After;
    });
    const bool mended = environment.verdict() == CheckVerdict::Bad && verdict == CheckVerdict::Good;
    // What an operator has rejected, or a rollback has begun to replace, stays rejected.
    const bool cleared = mended && environment.blamed && !pinOf(state, site, environment.name) &&
                         state.queue(site.id).deployingOn(environment.name).empty();
    if (cleared) {
        callRollbackOff(draft, environment);
    }
    draft.edit(environment.id, [&](Environment& judged) {
        if (mended) {
            judged.failedBuild.reset();
            judged.error.clear();
        }
        if (cleared) {
            judged.blamed = false;
            liftRejection(judged, assessment.commit);
            const bool wanted =
                judged.fate == Fate::Rejected && isSameCommit(judged.wantedCommit, assessment.commit);
            judged.fate = wanted ? Fate::Met : judged.fate;
        }
        judged.deployments.front().verdict = verdict;
        judged.finding = why;
        if (bad) {
            judged.failedBuild = assessment.build;
            judged.cause = {};
            judged.error = why;
            forgetKept(judged, assessment.build);
        }
        if (blamesTheCommit) {
            const bool first = !isRejected(judged, assessment.commit);
            reject(judged, assessment.commit);
            judged.blamed = first;
        }
        if (verdict == CheckVerdict::Good && !traitsOf(assessment.source).goesBack && !assessment.rebuilt &&
            !assessment.again) {
            judged.automaticRollbacks = 0;
        }
    });
    noteVerdictOnTarget(draft, assessment, why);
    if (!final) {
        return;
    }
    noteOnInstance(draft, environment, assessment, bad);
    if (verdict != CheckVerdict::Unknown && (bad || !assessment.again)) {
        Build deploy = deployOf(environment, assessment);
        deploy.backend = bad ? "" : site.backend; // The back end has done its part.
        deploy.state = bad ? BuildState::Error : BuildState::Success;
        deploy.message = why;
        noteOnRuns(draft, deploy, assessment.wasFailing);
    }
    if (bad && !traitsOf(assessment.source).goesBack) {
        tryRollback(context, assessment);
    } else {
        endAssessment(draft, assessment.id);
    }
    if (bad) {
        alertOfBadDeploy(context, environment);
    }
}

void rollBackBadDeploys(const Context& context) {
    for (const Id<Assessment> id : std::set(context.state().releases().dueARollback)) {
        tryRollback(context, context.state().at(id));
    }
}

std::string describeBadDeploy(const State& state, const Environment& environment, Time now) {
    std::string remedy =
        pinOf(state, state.at(environment.site), environment.name) ? " Its pin keeps it there." : "";
    for (const Build* build : unfinishedOn(state, environment.site, environment.name)) {
        if (!traitsOf(build->source).goesBack) {
            remedy = remedy.empty() && build->inProgress()
                         ? fmt::format(" A newer deploy, {}, is under way.", label(build->id))
                         : remedy;
            continue;
        }
        remedy = fmt::format(" {} rolls it back to {}.", label(build->id), shortCommit(build->commit));
        const auto reasons = reasonsFor(state, *build, now);
        if (const auto hold = std::ranges::find_if(reasons, &Reason::unusual); hold != reasons.end()) {
            remedy += fmt::format(" That is held: {}.", hold->text);
        }
    }
    return fmt::format("{} · {} does not work since {} was deployed.{} {}", state.at(environment.site).name,
                       environment.name,
                       describeCommit(state, environment.site, environment.liveCommit(), "its head"), remedy,
                       environment.error);
}

} // namespace headgate
