#include "models/core/environments/assessments.h"

#include "models/core/base/addresses.h"
#include "models/core/base/commits.h"
#include "models/core/base/patterns.h"
#include "models/core/environments/live.h"
#include "models/core/environments/wanted.h"

namespace headgate {

namespace {

const std::string& addressTemplateOf(const State& state, const Site& site) {
    const Instance* instance = site.url.empty() ? state.find(Instance::idOf(site.id)) : nullptr;
    return instance ? state.at(instance->app).policy.url : site.url;
}

/// An instance that was imported has been live without any deploy of Headgate's.
bool isNewEnvironment(const State& state, const Build& build) {
    const Environment* known = environmentOf(state, build.site, build.branch);
    const Instance* instance = state.find(Instance::idOf(build.site));
    const bool imported = instance && build.action == Action::Deploy && instance->branch == build.branch;
    return !imported && (!known || known->deployments.empty());
}

bool areDeploysChecked(const Draft& draft, const Build& build) {
    return !draft.state().all<Check>().empty() && !draft.looksAhead && !draft.replays &&
           traitsOf(build.action).deploys;
}

/// Returns the build's assessment, or a new one.
Assessment assessmentFor(const State& state, const Environment& environment, const Build& build) {
    for (const Assessment* known : assessmentsOf(state, environment.id)) {
        if (known->build == build.id && !known->again) {
            return *known;
        }
    }
    return {.environment = environment.id, .build = build.id, .wasWell = environment.well};
}

/// Returns whether the site was well before any of them, which then were never judged.
bool overtakeOthers(Draft& draft, const Environment& environment, BuildId newer) {
    bool wasWell = false;
    for (const Assessment* older : assessmentsOf(draft.state(), environment.id)) {
        if (older->build == newer || !older->deployed()) {
            continue;
        }
        if (older->stage != Stage::Once && older->verdict != CheckVerdict::Bad) {
            wasWell = wasWell || older->wasWell;
            if (const RolloutTarget* target = targetAwaiting(draft.state(), *older)) {
                draft.edit(target->id, [](RolloutTarget& overtaken) {
                    overtaken.state = TargetState::Unproven;
                    overtaken.note = "A newer deploy came before its verdict.";
                });
            }
            draft.edit(older->id, [&](Assessment& overtaken) {
                overtaken.verdict = CheckVerdict::Unknown;
                overtaken.judgedAt = draft.now();
            });
        }
        endAssessment(draft, older->id);
    }
    return wasWell;
}

} // namespace

std::string addressOf(const State& state, const Site& site, const std::string& branch) {
    if (const Environment* known = environmentOf(state, site.id, branch); known && !known->url.empty()) {
        return known->url;
    }
    // A template that names no branch is production's alone.
    const std::string& pattern = addressTemplateOf(state, site);
    return !pattern.empty() && (pattern.find("{branch}") != std::string::npos ||
                                branch == productionBranchOf(state, site))
               ? fillAddressIn(pattern, site.nameOnPlatform(), branch)
               : "";
}

bool applies(const Check& check, const Site& site, bool production, bool hasAddress) {
    return check.sites.empty()
               ? hasAddress
               : (hasAddress || (production && !check.needsAddress)) && fitsAny(check.sites, site.name);
}

std::vector<const Check*> checksOf(const State& state, SiteId site, const std::string& branch,
                                   bool reported) {
    std::vector<const Check*> checks;
    const Site* found = state.all<Check>().empty() ? nullptr : state.find(site);
    if (!found || found->removed) {
        return checks;
    }
    const bool hasAddress = reported || !addressOf(state, *found, branch).empty();
    const bool production = branch == productionBranchOf(state, *found);
    for (const auto& [id, check] : state.all<Check>()) {
        if (check.live() && applies(check, *found, production, hasAddress)) {
            checks.push_back(&check);
        }
    }
    return checks;
}

CheckPace paceOf(const std::vector<const Check*>& checks) {
    CheckPace pace;
    for (const Check* check : checks) {
        pace = {std::max(pace.every, check->every), std::max(pace.passes, check->passes),
                std::max(pace.within, check->within)};
    }
    return pace;
}

std::vector<const Assessment*> assessmentsOf(const State& state, Id<Environment> environment) {
    std::vector<const Assessment*> found;
    const auto& all = state.releases().assessments;
    for (auto next = all.lower_bound({environment, {}}); next != all.end() && next->first == environment;
         ++next) {
        found.push_back(&state.at(next->second));
    }
    return found;
}

CheckVerdict verdictOn(const State& state, const Build& build) {
    const Environment* environment = environmentOf(state, build.site, build.branch);
    if (!environment) {
        return CheckVerdict::Unchecked;
    }
    if (environment->failedBuild == build.id) {
        return CheckVerdict::Bad;
    }
    for (const Assessment* assessment : assessmentsOf(state, environment->id)) {
        if (assessment->build == build.id && assessment->stage != Stage::Once) {
            return assessment->stage == Stage::Outage ? CheckVerdict::Checking : assessment->verdict;
        }
    }
    const auto deployment = std::ranges::find(environment->deployments, build.id, &Deployment::build);
    return deployment == environment->deployments.end() || deployment->verdict == CheckVerdict::Checking
               ? CheckVerdict::Unchecked
               : deployment->verdict;
}

void assessBefore(Draft& draft, const Build& started) {
    const State& state = draft.state();
    if (!areDeploysChecked(draft, started) || isNewEnvironment(state, started) ||
        checksOf(state, started.site, started.branch).empty()) {
        return;
    }
    Assessment assessment =
        assessmentFor(state, keepEnvironment(draft, started.site, started.branch), started);
    assessment.stage = Stage::Before;
    ++assessment.round;
    assessment.dueAt = draft.now();
    assessment.term = state.lease.term;
    draft.put(std::move(assessment));
}

BeforeTheEnd noteBeforeTheEnd(const State& state, const Build& ended) {
    const Environment* known = environmentOf(state, ended.site, ended.branch);
    return {isNewEnvironment(state, ended), known && known->failing(), known ? known->liveCommit() : ""};
}

bool assessAfter(Draft& draft, const Build& ended, const BeforeTheEnd& before) {
    const State& state = draft.state();
    const Environment* environment = environmentOf(state, ended.site, ended.branch);
    if (!environment) {
        return false;
    }
    Assessment assessment = assessmentFor(state, *environment, ended);
    const bool published = ended.state == BuildState::Success || ended.wrongCommit;
    const bool wellBeforeOthers = published && overtakeOthers(draft, *environment, ended.id);
    const auto checks = ended.state == BuildState::Success && ended.source != Source::External &&
                                areDeploysChecked(draft, ended)
                            ? checksOf(state, ended.site, ended.branch)
                            : std::vector<const Check*>();
    if (published) {
        draft.edit(environment->id, [&](Environment& deployed) {
            deployed.deployedAt = draft.now();
            deployed.deployments.front().verdict =
                checks.empty() ? CheckVerdict::Unchecked : CheckVerdict::Checking;
        });
    }
    if (checks.empty()) {
        if (assessment.id != Id<Assessment>{}) {
            endAssessment(draft, assessment.id);
        }
        return false;
    }
    const CheckPace pace = paceOf(checks);
    assessment.source = ended.source;
    assessment.commit = CompactText::common(environment->liveCommit());
    assessment.began = *ended.startedAt;
    assessment.epoch = state.epoch();
    const bool sameCommit = isSameCommit(before.liveCommit, environment->liveCommit());
    // A rollout that tries again where its release was bad is judged as it was the first time.
    const bool triedAgain = ended.source == Source::Rollout && before.failing && sameCommit;
    assessment.wasWell = assessment.wasWell || before.isNew || wellBeforeOthers || triedAgain;
    assessment.wasFailing = before.failing;
    assessment.rebuilt = !before.isNew && !triedAgain && (ended.rebuilds() || sameCommit);
    assessment.deadline = draft.now() + pace.within;
    assessment.passesLeft = pace.passes;
    // The look at the hand-off may still be under way, and its result counts.
    if (assessment.id == Id<Assessment>{} || assessment.stage != Stage::Before) {
        assessment.stage = Stage::After;
        assessment.dueAt = draft.now();
        ++assessment.round;
    }
    draft.put(std::move(assessment));
    return true;
}

bool assessAgain(Draft& draft, const Environment& environment, Stage stage, BuildId build) {
    const State& state = draft.state();
    const auto checks =
        draft.looksAhead ? std::vector<const Check*>() : checksOf(state, environment.site, environment.name);
    if (!checks.empty()) {
        draft.put(Assessment{.environment = environment.id,
                             .build = build,
                             .source = stage == Stage::Once ? Source::Manual : Source::Rollout,
                             .commit = CompactText::common(environment.liveCommit()),
                             .began = environment.deployedAt,
                             .epoch = state.epoch(),
                             .wasWell = stage != Stage::Once,
                             .again = true,
                             .stage = stage,
                             .dueAt = draft.now(),
                             .deadline = draft.now() + paceOf(checks).within,
                             .passesLeft = 1});
    }
    return !checks.empty();
}

const RolloutTarget* targetAwaiting(const State& state, const Assessment& assessment) {
    const Environment* environment = state.find(assessment.environment);
    for (const RolloutTarget* target :
         environment ? targetsOf(state, environment->site) : std::vector<const RolloutTarget*>()) {
        if (target->build == assessment.build &&
            (target->state == TargetState::Checking || target->state == TargetState::Unproven)) {
            return target;
        }
    }
    return nullptr;
}

void endAssessment(Draft& draft, Id<Assessment> id) {
    draft.edit(id, [&](Assessment& ended) { ended.endedAt = draft.now(); });
}

Build deployOf(const Environment& environment, const Assessment& assessment) {
    return {.id = assessment.build,
            .site = environment.site,
            .branch = environment.name,
            .commit = assessment.commit,
            .source = assessment.source,
            .state = BuildState::Success,
            .keepsLive = assessment.rebuilt};
}

} // namespace headgate
