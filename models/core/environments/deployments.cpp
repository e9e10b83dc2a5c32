#include "models/core/environments/deployments.h"

#include "models/core/base/commits.h"
#include "models/core/base/containers.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/environments/pace.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/wanted.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// A build that deployed the wrong commit has failed, and that commit is live all the same.
bool hasPublished(const Build& build) {
    return build.state == BuildState::Success || build.wrongCommit;
}

void addResult(Environment& environment, const Build& build) {
    const char letter = letterOf(build);
    environment.results.erase(0, environment.results.size() == Environment::mostResults ? 1 : 0);
    environment.results += letter;
    environment.lastBuild = build.id;
    environment.blamed = false;
    if (letter == Environment::failure) {
        environment.failedBuild = build.id;
        environment.error = build.message;
    } else if (letter == Environment::success) {
        environment.failedBuild.reset();
        environment.error.clear();
        environment.cause = {};
        if (!build.republishes()) {
            environment.usualTime = usualAfter(environment.usualTime, *build.finishedAt - *build.startedAt);
        }
    }
}

/// Returns whether another commit is live now, as far as can be told.
bool addDeployment(Environment& environment, const Build& build) {
    environment.halfDeployed = {};
    environment.halfDeployedCommit.clear();
    if (!build.url.empty()) {
        environment.url = build.url;
    }
    if (environment.verdict() != CheckVerdict::Unchecked) {
        CheckVerdict& last = environment.deployments.front().verdict;
        last = last == CheckVerdict::Checking ? CheckVerdict::Unknown : last; // It has been overtaken.
        environment.finding.clear();
        last =
            isSameCommit(deployedCommitOf(build), environment.liveCommit()) ? CheckVerdict::Unchecked : last;
    }
    const std::string commit = deployedCommitOf(build);
    if (isSameCommit(commit, environment.liveCommit())) {
        return false;
    }
    const bool rebuilt = commit.empty() && build.rebuilds() && !environment.deployments.empty();
    if (rebuilt && environment.deployments.front().rebuilt) {
        environment.deployments.erase(
            environment.deployments.begin()); // Or nightlies would crowd out the rest.
    }
    putFirst(environment.deployments, {CompactText::common(commit), build.id, *build.finishedAt, rebuilt},
             Environment::mostDeployments);
    environment.liveOrder = build.order;
    if (isSameCommit(commit, environment.skippedCommit)) {
        environment.skippedCommit.clear();
    }
    return !rebuilt;
}

void noteHalfDeployed(Environment& environment, const Build& build) {
    const std::string& commit = build.commit.empty() ? build.headAtStart.str() : build.commit;
    if (mayHaveChangedTheSite(build) && !build.rebuilds() && !traitsOf(build.source).goesBack &&
        !isSameCommit(commit, environment.liveCommit())) {
        environment.halfDeployed = build.id;
        environment.halfDeployedCommit = CompactText::common(commit);
    }
}

/// The branch's head has been deployed, whoever asked for it. That is now what is wanted.
void noteHeadDeployed(Environment& environment, const Build& build, bool served) {
    const std::string commit = deployedCommitOf(build);
    const bool asBefore =
        environment.fate == Fate::Met &&
        (commit.empty() ? build.rebuilds() : isSameCommit(commit, environment.wantedCommit));
    if (asBefore && wantsADeploy(environment)) {
        return;
    }
    if (served || build.forced) {
        liftRejection(environment, commit);
    }
    environment.wish = Wish::Head;
    environment.wantedCommit = CompactText::common(commit);
    environment.wantedOrder = build.order;
    environment.fate = isRejected(environment, commit) ? Fate::Rejected : Fate::Met;
}

void notePublished(Environment& environment, const Build& build) {
    const bool served = serves(environment, build);
    const bool changed = addDeployment(environment, build);
    const bool newest = build.order >= environment.wantedOrder && environment.wish != Wish::Gone;
    const bool settled = environment.fate != Fate::Owed && environment.fate != Fate::Rejected;
    if (build.commit.empty() && newest &&
        (settled || (served && environment.fate == Fate::Owed) || build.forced)) {
        noteHeadDeployed(environment, build, served);
    } else if (isSameCommit(environment.liveCommit(), environment.wantedCommit) ||
               (served && !build.wrongCommit && environment.fate == Fate::Owed)) {
        environment.fate = isRejected(environment, environment.wantedCommit) ? Fate::Rejected : Fate::Met;
    } else if (served && environment.fate == Fate::Owed) {
        environment.fate = Fate::Failed;
    } else if (changed && (newest || traitsOf(build.source).goesBack) && !served &&
               environment.fate == Fate::Met && wantsADeploy(environment)) {
        // What was wanted went live just ahead of a rollback. Only its rollout may bring a release back.
        environment.fate = traitsOf(environment.wantedBy).ofRollout ? Fate::Skipped : Fate::Owed;
    }
}

void noteEnd(Environment& environment, const Build& build, bool ran, bool ofRollout) {
    const bool published = hasPublished(build);
    // Headgate's own ends say nothing against the commit, which comes back if it is still wanted.
    const bool ownDoing = !published && (build.displaced || build.gaveWay() || build.lost ||
                                         build.state == BuildState::Skipped);
    if (ofRollout && ran && !ownDoing && build.order > environment.wantedOrder &&
        environment.wish != Wish::Gone) {
        wishFor(environment, build);
        environment.wantedBy = Source::Rollout;
        environment.fate = isRejected(environment, build.commit) ? Fate::Rejected
                           : build.state == BuildState::Success  ? Fate::Met
                           : build.state == BuildState::Error    ? Fate::Failed
                                                                 : Fate::Cancelled;
    }
    if (ran && (published || !build.gaveWay())) {
        addResult(environment, build);
    }
    if (published) {
        notePublished(environment, build);
        return;
    }
    if (ran) {
        noteHalfDeployed(environment, build);
    }
    if (!ownDoing && environment.fate == Fate::Owed && serves(environment, build)) {
        environment.fate = build.state == BuildState::Error ? Fate::Failed : Fate::Cancelled;
    }
}

/// Whether having been built makes this branch its site's production, where nothing else says which is.
bool mayBeProduction(const std::string& branch) {
    return branch == "main" || branch == "master";
}

/// A simulation keeps only the environments that its rules ask about. A backlog may have one for each build.
bool isWorthKeeping(const Draft& draft, const Site& site, const std::string& branch) {
    return mayBeProduction(branch) ||
           (draft.replays ? site.overlap == Overlap::Replace
                          : !draft.looksAhead || !draft.state().releases().holding.empty());
}

/// Lagoon names the environment of a pull request as Headgate does.
bool isOutsidersPreview(const State& state, const Site& site, const Build& build) {
    return build.source == Source::External && build.branch.starts_with("pr-") &&
           build.branch.find_first_not_of("0123456789", 3) == std::string::npos &&
           recordedHeadOf(state, site, build.branch).empty();
}

} // namespace

std::string deployedCommitOf(const Build& build) {
    return !build.builtCommit.empty() ? build.builtCommit
           : isHash(build.commit)     ? build.commit
                                      : build.headAtStart;
}

char letterOf(const Build& build) {
    if (build.state == BuildState::Success) {
        return Environment::success;
    }
    return build.state == BuildState::Error && !build.lost ? Environment::failure : Environment::stopped;
}

void noteDeployEnded(Draft& draft, const Build& build, bool ran) {
    const State& state = draft.state();
    const Site& site = state.at(build.site);
    const RolloutTarget* target = targetOf(state, build);
    const bool ofRollout = target && target->state == TargetState::Building &&
                           !hasLostItsBuild(state, *target, build) && !state.at(target->rollout).onlyRebuilds;
    const auto note = [&](Environment& environment) {
        // Someone else's preview is Headgate's to tear down only where it builds previews.
        environment.touched =
            environment.touched || (ran && (build.source != Source::External || site.previews));
        if (ran && build.source == Source::External && environment.gone()) {
            environment.wish = Wish::Nothing;
        }
        noteEnd(environment, build, ran, ofRollout);
        if (hasPublished(build)) {
            const Backend* backend = state.backendNamed(build.backend);
            environment.liveInputs = build.inputs;
            noteKept(environment, build, deployedCommitOf(build), backend ? backend->keeps : 0);
        }
    };
    if (const Environment* known = environmentOf(state, site.id, build.branch)) {
        draft.edit(known->id, note);
    } else if ((ran || !state.queue(site.id).deployingOn(build.branch).empty()) &&
               isWorthKeeping(draft, site, build.branch)) {
        Environment environment = environmentToBe(state, site, build.branch);
        environment.preview = environment.preview || isOutsidersPreview(state, site, build);
        if (makesAWish(build) && build.order >= environment.wantedOrder) {
            wishFor(environment, build);
        }
        note(environment);
        addEnvironment(draft, std::move(environment));
    }
}

void noteTeardownEnded(Draft& draft, const Build& build) {
    const Environment& environment = keepEnvironment(draft, build.site, build.branch);
    if (build.state == BuildState::Success) {
        noteGone(draft, environment.id);
    } else if (environment.wish == Wish::Gone && !build.lost) {
        draft.edit(environment.id, [&](Environment& left) {
            // A platform may end what it cannot do as cancelled. Only a person's cancellation is no failure.
            const bool failed =
                build.state == BuildState::Error || (build.startedAt && build.stop != Stop::Cancel);
            left.fate = failed ? Fate::Failed : Fate::Cancelled;
            left.failedTeardowns = failed ? left.failedTeardowns + 1 : 0;
            left.error = build.message;
            left.retryAt =
                failed ? std::optional(draft.now() + backOff(left.failedTeardowns, 1min, 6h)) : std::nullopt;
        });
    }
}

bool noteImportedCommit(Draft& draft, SiteId site, const std::string& branch, const std::string& commit) {
    const Environment* known = environmentOf(draft.state(), site, branch);
    Environment environment = known ? *known : environmentToBe(draft.state(), draft.state().at(site), branch);
    environment.deployments = {{.commit = CompactText::common(commit)}};
    return !(known && known->liveBuild()) && draft.update(std::move(environment));
}

} // namespace headgate
