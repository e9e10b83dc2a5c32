#include "models/core/checks/peers.h"

#include "models/core/base/commits.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/live.h"

namespace headgate {

namespace {

bool isProductionOn(const State& state, const Environment& environment, const std::string& backend) {
    const Site* site = state.find(environment.site);
    return site && !site->removed && site->backend == backend &&
           environment.name == productionBranchOf(state, *site);
}

/// Returns a bounded number of those that could be peers, from a place that moves with each round.
std::vector<const Environment*> candidatesFor(const State& state, const Assessment& assessment) {
    constexpr std::size_t enough = 100;
    constexpr std::int64_t stride = 7919;
    const auto& well = state.releases().well;
    const std::string& backend = backendOf(state, assessment);
    std::vector<const Environment*> found;
    auto next = well.empty() ? well.end()
                             : well.lower_bound({(assessment.id.value + assessment.round) * stride %
                                                 (well.rbegin()->value + 1)});
    for (std::size_t seen = 0; seen < well.size() && found.size() < enough; ++seen, ++next) {
        next = next == well.end() ? well.begin() : next;
        const Environment& other = state.at(*next);
        if (other.id != assessment.environment && other.deployedAt < std::max(assessment.began, Time(1ms)) &&
            isProductionOn(state, other, backend) &&
            state.queue(other.site).deployingOn(other.name).empty() &&
            assessmentsOf(state, other.id).empty() && !checksOf(state, other.site, other.name).empty()) {
            found.push_back(&other);
        }
    }
    return found;
}

} // namespace

const std::string& backendOf(const State& state, const Assessment& assessment) {
    static const std::string none;
    const Environment* environment = state.find(assessment.environment);
    const Site* site = environment ? state.find(environment->site) : nullptr;
    return site ? site->backend : none;
}

std::vector<Id<Environment>> choosePeers(const State& state, const Assessment& assessment) {
    constexpr std::size_t mostPeers = 5;
    auto candidates = candidatesFor(state, assessment);
    std::vector<Id<Environment>> peers;
    std::set<TeamNumber> teams;
    while (peers.size() < mostPeers && !candidates.empty()) {
        const auto best = std::ranges::min_element(candidates, {}, [&](const Environment* each) {
            return std::tuple(isSameCommit(each->liveCommit(), assessment.commit),
                              std::ranges::count(assessment.peers, each->id),
                              teams.contains(state.teamNumberOf(each->site)));
        });
        peers.push_back((*best)->id);
        teams.insert(state.teamNumberOf((*best)->site));
        candidates.erase(best);
    }
    return peers;
}

bool failsWithItsWholeBackend(const State& state, const Assessment& assessment) {
    constexpr int fewest = 3;
    const std::string& backend = backendOf(state, assessment);
    if (std::ranges::any_of(state.releases().outages, [&](Id<Assessment> other) {
            return backendOf(state, state.at(other)) == backend;
        })) {
        return true;
    }
    int failing = 0;
    for (const auto& [id, environment] : state.all<Environment>()) {
        if (!environment.live() || environment.deployments.empty() ||
            !isProductionOn(state, environment, backend)) {
            continue;
        }
        if (environment.well || assessmentsOf(state, id).empty()) {
            return false;
        }
        ++failing;
    }
    return failing >= fewest;
}

} // namespace headgate
