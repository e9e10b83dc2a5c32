#include "models/core/environments/rejections.h"

#include "models/core/base/commits.h"
#include "models/core/base/containers.h"
#include "models/core/environments/live.h"
#include "models/core/environments/wanted.h"
#include "models/core/state/repositories.h"

namespace headgate {

bool isRejected(const Environment& environment, const std::string& commit) {
    return std::ranges::any_of(environment.rejected,
                               [&](const CompactText& bad) { return isSameCommit(bad, commit); });
}

void reject(Environment& environment, const std::string& commit) {
    environment.blamed = environment.blamed && !isSameCommit(commit, environment.liveCommit());
    if (!commit.empty() && !isRejected(environment, commit)) {
        putFirst(environment.rejected, CompactText::common(commit), Environment::mostRejected);
    }
    if (isSameCommit(environment.wantedCommit, commit)) {
        environment.fate = Fate::Rejected;
    }
}

void liftRejection(Environment& environment, const std::string& commit) {
    std::erase_if(environment.rejected, [&](const CompactText& bad) { return isSameCommit(bad, commit); });
}

const Deployment* presumedLive(const Environment& environment) {
    const auto& all = environment.deployments;
    return all.empty() ? nullptr : &all.at(all.front().rebuilt && all.size() > 1 ? 1 : 0);
}

const Deployment* earlierDeployment(const Environment& environment) {
    const Deployment* live = presumedLive(environment);
    for (const Deployment& each : environment.deployments) {
        if (&each > live && !each.rebuilt && !isSameCommit(each.commit, live->commit) &&
            !isRejected(environment, each.commit)) {
            return &each;
        }
    }
    return nullptr;
}

bool mayHaveChangedTheSite(const Build& build) {
    return (build.publishing == Publishing::Unasked || build.publishing == Publishing::Granted) &&
           (build.inProgress() || build.heardAt);
}

void noteGoingBack(Draft& draft, Id<Environment> id, const std::string& to) {
    const State& state = draft.state();
    draft.edit(id, [&](Environment& environment) {
        const Deployment* live = presumedLive(environment);
        const bool stays = live && isSameCommit(live->commit, to);
        // A wish for the head or a tag has no hash by which it could be rejected.
        const auto leave = [&](const std::string& commit, bool wasWanted) {
            if (!isSameCommit(commit, to)) {
                reject(environment, commit);
                environment.fate = wasWanted && wantsADeploy(environment) ? Fate::Rejected : environment.fate;
            }
        };
        liftRejection(environment, to);
        if (!stays) {
            leave(live ? live->commit.str() : "",
                  environment.fate == Fate::Met && !isSameCommit(environment.wantedCommit, to));
            return;
        }
        if (environment.halfDeployed != BuildId{}) {
            leave(environment.halfDeployedCommit,
                  environment.fate == Fate::Failed && environment.wantedCommit.empty());
        }
        for (const Build* build : unfinishedOn(state, environment.site, environment.name)) {
            if (build->inProgress() && mayHaveChangedTheSite(*build) && !build->rebuilds() &&
                !traitsOf(build->source).goesBack) {
                leave(build->commit.empty() ? build->headAtStart.str() : build->commit,
                      serves(environment, *build));
            }
        }
    });
}

bool isHeadRejected(const State& state, const Environment& environment, Source source) {
    if (environment.rejected.empty() && environment.fate != Fate::Rejected) {
        return false;
    }
    const std::string head = recordedHeadOf(state, state.at(environment.site), environment.name);
    // Where nothing ever names a commit, a fix can come only by a request for the head.
    const bool bringsTheFix =
        (source == Source::Manual || source == Source::Api) && environment.wish == Wish::Head && head.empty();
    return isRejected(environment, head) || (environment.fate == Fate::Rejected && !bringsTheFix);
}

KeptBy whatKeepsLive(const State& state, const Site& site, const std::string& branch, Source source) {
    const Environment* environment = environmentOf(state, site.id, branch);
    const bool pinned = pinOf(state, site, branch) != nullptr;
    if (pinned && !traitsOf(source).pushed) {
        return KeptBy::Pin;
    }
    if (traitsOf(source).ofRollout) {
        return KeptBy::Nothing;
    }
    if (environment && isHeadRejected(state, *environment, source)) {
        return KeptBy::Rejection;
    }
    return !pinned && holdOn(state, site, branch) ? KeptBy::Hold : KeptBy::Nothing;
}

KeptBy whatKeepsLive(const State& state, const Build& build) {
    const Environment* environment = environmentOf(state, build.site, build.branch);
    const bool rejected = environment && isHeadRejected(state, *environment, build.source);
    // What a person or a push asked for before a rollout began still builds the head.
    const bool held = build.rebuilds() && holdOn(state, state.at(build.site), build.branch);
    if (!(rejected || held) || targetOf(state, build)) {
        return KeptBy::Nothing;
    }
    return rejected ? KeptBy::Rejection : KeptBy::Hold;
}

std::string commitToKeep(const State& state, const Build& build) {
    const Rollout* hold =
        build.action == Action::Create ? holdOn(state, state.at(build.site), build.branch) : nullptr;
    return hold ? hold->goodCommit : liveCommitOf(state, build.site, build.branch);
}

} // namespace headgate
