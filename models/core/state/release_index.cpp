#include "models/core/state/release_index.h"

#include "models/core/base/containers.h"

#include <algorithm>

namespace headgate {

void ReleaseIndex::note(const Environment& environment, bool in) {
    if (!environment.live()) {
        return;
    }
    Environments& ofSite = environments[environment.site.value];
    const std::pair entry(std::hash<std::string>()(environment.name), environment.id);
    if (in) {
        ofSite.push_back(entry);
    } else if (ofSite.erase(std::ranges::find(ofSite, entry)); ofSite.empty()) {
        environments.erase(environment.site.value);
    }
    if (environment.failing()) {
        setMember(failing, environment.id, in);
    }
    if (environment.cause != Id<Cause>{}) {
        if (setMember(failingBy[environment.cause], environment.id, in);
            failingBy[environment.cause].empty()) {
            failingBy.erase(environment.cause);
        }
    }
    if (!environment.rejected.empty() || environment.fate == Fate::Rejected) {
        withRejections += in ? 1 : -1;
    }
    if (environment.well) {
        setMember(well, environment.id, in);
    }
    if (environment.retryAt) {
        setMember(teardownRetries, {*environment.retryAt, environment.id}, in);
    }
    if (environment.failedTeardowns > 0) {
        setMember(failedTeardowns, environment.id, in);
    }
}

void ReleaseIndex::note(const Cause& cause, bool in) {
    if (cause.live() && !cause.retry.by.empty()) {
        setMember(beingRetried, cause.id, in);
    }
}

void ReleaseIndex::note(const Assessment& assessment, bool in) {
    if (assessment.live()) {
        setMember(assessments, {assessment.environment, assessment.id}, in);
        setMember(outages, assessment.id, in && assessment.stage == Stage::Outage);
        setMember(dueARollback, assessment.id, in && assessment.stage == Stage::RollBack);
    }
}

void ReleaseIndex::note(const Rollout& rollout, bool in) {
    setMember(holding, rollout.id, in && rollout.holding);
}

void ReleaseIndex::note(const RolloutTarget& target, bool in) {
    if (!target.live()) {
        return;
    }
    setMember(targets, {target.site, target.id}, in);
    auto& ofRollout = waves[target.rollout];
    Wave& wave = ofRollout[target.wave];
    setMember(wave.at(static_cast<std::size_t>(target.state)), target.id, in);
    if (std::ranges::all_of(wave, &std::set<TargetId>::empty)) {
        ofRollout.erase(target.wave);
    }
    if (ofRollout.empty()) {
        waves.erase(target.rollout);
    }
}

void ReleaseIndex::note(const Variable& variable, bool in) {
    if (!variable.live()) {
        return;
    }
    std::vector<Id<Variable>>& ofOwner = variables[variable.owner];
    if (in) {
        ofOwner.push_back(variable.id);
    } else if (std::erase(ofOwner, variable.id); ofOwner.empty()) {
        variables.erase(variable.owner);
    }
    if (variable.secret()) {
        secretsByKey[variable.sealedTo] += in ? 1 : -1;
        std::erase_if(secretsByKey, [](const auto& entry) { return entry.second == 0; });
    }
}

void ReleaseIndex::note(const Proposal& proposal, bool in) {
    if (proposal.live()) {
        setMember(proposals, {proposal.site, proposal.id}, in);
        setMember(proposalsAfter, {proposal.follows, proposal.id}, in && proposal.follows != SiteId{});
    }
}

void ReleaseIndex::note(const Site& site, bool in) {
    withConditions += site.setsConditions() ? (in ? 1 : -1) : 0;
    if (site.nextNightlyAt && !site.removed) {
        setMember(siteNightlies, {*site.nextNightlyAt, site.id}, in);
    }
}

void ReleaseIndex::note(const App& app, bool in) {
    withConditions += app.policy.setsConditions() ? (in ? 1 : -1) : 0;
    if (app.nextNightlyAt) {
        setMember(appNightlies, {*app.nextNightlyAt, app.id}, in);
    }
}

void ReleaseIndex::note(const Instance& instance, bool in) {
    if (!instance.expiresAt || !instance.live()) {
        return;
    }
    if (instance.removal) {
        setMember(expiredAndGoing, instance.id, in);
    } else if (!instance.expired) {
        setMember(expiring, {*instance.expiresAt, instance.id}, in);
    } else if (instance.status == InstanceStatus::Claimed || instance.status == InstanceStatus::Failed) {
        setMember(expired[instance.app], {*instance.expiresAt, instance.id}, in);
        if (expired[instance.app].empty()) {
            expired.erase(instance.app);
        }
    }
}

} // namespace headgate
