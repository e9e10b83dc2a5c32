#include "models/core/insight/environment_views.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/wanted.h"
#include "models/core/insight/views.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// Says how the build stands that will bring what is wanted.
Behind behindFor(const State& state, const Build& build, const std::string& what, Time now, bool confined) {
    if (build.inProgress()) {
        return {"building", fmt::format("{} is under way in {}", what, label(build.id)), build.id};
    }
    BuildView view = viewOf(state, build, now);
    const std::vector<Reason> reasons =
        confined ? hidingOthers(std::move(view)).reasons : std::move(view.reasons);
    if (reasons.empty()) {
        return {"building", fmt::format("{} is about to start in {}", what, label(build.id)), build.id};
    }
    // A missing scheduler is true of every build, and says least about this one.
    const Reason& reason = reasons.at(
        reasons.size() > 1 && reasons[0].code == ReasonCode::NoScheduler && reasons[1].unusual() ? 1 : 0);
    return {nameOf(reason.code), fmt::format("{} waits in {}: {}", what, label(build.id), reason.text),
            build.id, reason.unusual()};
}

std::string describeSetback(const Environment& environment, const std::string& what) {
    const std::string error = environment.error.empty() ? "" : ": " + environment.error.str();
    switch (environment.fate) {
    case Fate::Failed:
        return environment.failedTeardowns > 1
                   ? fmt::format("{} has failed {} times{}", what, environment.failedTeardowns, error)
                   : fmt::format("{} failed{}", what, error);
    case Fate::Cancelled:
        return what + " was cancelled";
    case Fate::Rejected:
        if (!isRejected(environment, environment.liveCommit())) {
            return what + " is rejected: it was rolled back from";
        }
        return fmt::format("{} is rejected, and still live{}", shortCommit(environment.liveCommit()),
                           !environment.failing() ? ""
                           : environment.verdict() == CheckVerdict::Bad &&
                                   environment.results.ends_with(Environment::success)
                               ? ". It fails its checks" + error
                               : ". Its last deploy failed" + error);
    case Fate::Leftover:
        return "Its pull request is closed, and its teardown waits for an operator";
    default:
        return what + " was skipped";
    }
}

} // namespace

std::optional<Behind> whyBehind(const State& state, const Environment& environment, Time now, bool confined) {
    if (!isBehind(environment)) {
        return std::nullopt;
    }
    const std::string what = environment.wish == Wish::Gone
                                 ? "Its teardown"
                                 : shortCommit(wantedCommitOf(environment), "The branch's head");
    if (environment.fate == Fate::Met) {
        return Behind{nameOf(Fate::Skipped), what + " asks not to be deployed"};
    }
    if (environment.fate == Fate::Rejected) {
        for (const Build* build : unfinishedOn(state, environment.site, environment.name)) {
            if (traitsOf(build->source).goesBack) {
                return behindFor(state, *build, "The rollback to " + shortCommit(build->commit), now,
                                 confined);
            }
        }
    }
    if (environment.fate != Fate::Owed) {
        const bool failed = environment.fate == Fate::Failed && wantsADeploy(environment);
        return Behind{nameOf(environment.fate), describeSetback(environment, what),
                      failed ? environment.failedBuild : std::nullopt, environment.fate != Fate::Skipped};
    }
    for (const Build* build : unfinishedOn(state, environment.site, environment.name)) {
        if (serves(environment, *build) && !build->displaced) {
            return behindFor(state, *build, what, now, confined);
        }
    }
    return pinOf(state, state.at(environment.site), environment.name)
               ? Behind{nameOf(ReasonCode::Pinned), what + " waits for the pin to end", {}, true}
               : Behind{nameOf(ReasonCode::BranchBusy), what + " follows the branch's present build"};
}

std::vector<Environment> allEnvironmentsOf(const State& state, const Site& site) {
    std::vector<Environment> all;
    for (const Environment* environment : environmentsOf(state, site.id)) {
        all.push_back(*environment);
    }
    const auto kept = std::ssize(all);
    state.queue(site.id).forEachBranch([&](const std::string& branch) {
        if (!environmentOf(state, site.id, branch)) {
            all.push_back(environmentToBe(state, site, branch));
        }
    });
    std::ranges::inplace_merge(all, all.begin() + kept, {}, &Environment::name);
    return all;
}

EnvironmentView viewOf(const State& state, const Environment& environment, Time now, bool confined) {
    const Site& site = state.at(environment.site);
    const Control* pin = pinOf(state, site, environment.name);
    return {environment,
            site.name,
            environment.name == productionBranchOf(state, site),
            factsOf(state, site.id, environment.liveCommit()),
            factsOf(state, site.id, wantedCommitOf(environment)),
            whyBehind(state, environment, now, confined),
            pin ? std::optional(pin->id) : std::nullopt,
            addressOf(state, site, environment.name),
            std::ranges::count(assessmentsOf(state, environment.id), Stage::Once, &Assessment::stage) > 0,
            isOutdated(state, environment)};
}

std::vector<DeploymentView> deploymentsOf(const State& state, const Environment& environment) {
    std::vector<DeploymentView> views;
    views.reserve(environment.deployments.size());
    for (const Deployment& deployment : environment.deployments) {
        views.push_back({deployment, factsOf(state, environment.site, deployment.commit), views.empty(),
                         isRejected(environment, deployment.commit),
                         keptDeployOf(environment, deployment.commit) != nullptr});
    }
    return views;
}

} // namespace headgate
