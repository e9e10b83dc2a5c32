#include "models/core/checks/subjects.h"

#include "models/core/environments/assessments.h"
#include "models/core/environments/live.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

CheckSubject subjectOf(const State& state, const Site& site, const std::string& branch) {
    const Instance* instance = state.find(Instance::idOf(site.id));
    const Environment* environment = environmentOf(state, site.id, branch);
    CheckSubject subject{.site = site.nameOnPlatform(),
                         .app = instance ? state.at(instance->app).name : "",
                         .repository = repositoryOf(state, site),
                         .branch = branch,
                         .commit = environment ? environment->liveCommit() : "",
                         .url = addressOf(state, site, branch),
                         .build = environment ? environment->lastBuild : BuildId{}};
    std::ranges::transform(checksOf(state, site.id, branch), std::back_inserter(subject.checks),
                           &Check::name);
    return subject;
}

} // namespace

std::vector<CheckSubject> subjectsOf(const State& state, const Assessment& assessment) {
    const bool ofPeers =
        (assessment.stage == Stage::Peers || assessment.stage == Stage::Outage) && !assessment.peers.empty();
    std::vector<CheckSubject> subjects;
    for (const Id<Environment> id : ofPeers ? assessment.peers : std::vector{assessment.environment}) {
        const Environment* environment = state.find(id);
        const Site* site = environment ? state.find(environment->site) : nullptr;
        subjects.push_back(site ? subjectOf(state, *site, environment->name) : CheckSubject{});
        subjects.back().source = assessment.source;
    }
    return subjects;
}

std::optional<CheckSubject> exampleFor(const State& state, const Check& check) {
    std::optional<CheckSubject> undeployed;
    for (const auto& [id, site] : state.all<Site>()) {
        const std::string branch = productionBranchOf(state, site);
        if (site.removed || !applies(check, site, true, !addressOf(state, site, branch).empty())) {
            continue;
        }
        if (const Environment* known = environmentOf(state, id, branch);
            known && !known->deployments.empty() && !known->failing()) {
            return subjectOf(state, site, branch);
        }
        undeployed = undeployed ? undeployed : subjectOf(state, site, branch);
    }
    return undeployed;
}

} // namespace headgate
