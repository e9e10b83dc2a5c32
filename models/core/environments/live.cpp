#include "models/core/environments/live.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/state/repositories.h"

#include <algorithm>
#include <ranges>

namespace headgate {

namespace {

const std::map<int, ReleaseIndex::Wave>& wavesOf(const State& state, RolloutId rollout) {
    static const std::map<int, ReleaseIndex::Wave> none;
    const auto found = state.releases().waves.find(rollout);
    return found == state.releases().waves.end() ? none : found->second;
}

} // namespace

std::vector<const Environment*> environmentsOf(const State& state, SiteId site, bool orGone) {
    std::vector<const Environment*> all;
    if (const auto ofSite = state.releases().environments.find(site.value);
        ofSite != state.releases().environments.end()) {
        for (const auto& [hash, id] : ofSite->second) {
            if (orGone || !state.at(id).gone()) {
                all.push_back(&state.at(id));
            }
        }
    }
    std::ranges::sort(all, {}, &Environment::name);
    return all;
}

boost::container::small_vector<const Build*, 2> unfinishedOn(const State& state, SiteId site,
                                                             const std::string& branch) {
    boost::container::small_vector<const Build*, 2> builds;
    const SiteQueue& queue = state.queue(site);
    queue.forEachOn(branch, [&](BuildId id) { builds.push_back(&state.at(id)); });
    if (const auto parked = std::ranges::find(builds, true, &Build::parked); parked != builds.end()) {
        std::iter_swap(parked, builds.end() - 1);
    }
    return builds;
}

std::string liveCommitOf(const State& state, SiteId site, const std::string& branch) {
    const Environment* known = environmentOf(state, site, branch);
    return known ? known->liveCommit() : "";
}

const AppPolicy* policyOver(const State& state, const Site& site) {
    const Instance* instance = state.find(Instance::idOf(site.id));
    return instance ? &state.at(instance->app).policy : nullptr;
}

std::string productionBranchOf(const State& state, const Site& site) {
    if (!site.production.empty()) {
        return site.production;
    }
    if (const Instance* instance = state.find(Instance::idOf(site.id))) {
        return instance->branch;
    }
    if (const Repository* repository = knownRepositoryOf(state, site);
        repository && !repository->defaultBranch.empty()) {
        return repository->defaultBranch;
    }
    return environmentOf(state, site.id, "master") && !environmentOf(state, site.id, "main") ? "master"
                                                                                             : "main";
}

bool isFailing(const State& state, const Site& site) {
    const Environment* production = state.releases().failing.empty()
                                        ? nullptr
                                        : environmentOf(state, site.id, productionBranchOf(state, site));
    return production && production->failing() && !site.removed;
}

std::set<SiteId> failingSites(const State& state) {
    std::set<SiteId> sites;
    for (const Id<Environment> id : state.releases().failing) {
        if (const Site* site = state.find(state.at(id).site); site && isFailing(state, *site)) {
            sites.insert(site->id);
        }
    }
    return sites;
}

const Control* pinOf(const State& state, const Site& site, const std::string& branch) {
    if (state.all<Control>().empty()) {
        return nullptr;
    }
    for (const Control* control : state.controlsOn(Scope::site(site.name))) {
        if (control->kind() == ControlKind::Pin && control->get<effect::Pin>().branch == branch) {
            return control;
        }
    }
    return nullptr;
}

std::string haltSubjectOf(const State& state, const Site& site, const std::string& branch, Source source) {
    if (source == Source::Redeploy) {
        const Instance* instance = state.find(Instance::idOf(site.id));
        return instance ? state.at(instance->app).name : "";
    }
    if (source == Source::Nightly) {
        const Team& team = state.teamOf(site.id);
        const bool alone = site.team.empty() && team.sites == 1;
        return fmt::format("{} for {}", site.backend, alone ? "sites with no team" : "team " + team.name);
    }
    return source == Source::BulkPush ? fmt::format("{} to {}", foldCase(repositoryOf(state, site)), branch)
                                      : "";
}

const Control* haltOf(const State& state, const Site& site, const std::string& branch, Source source) {
    const std::string subject = state.halts().empty() ? "" : haltSubjectOf(state, site, branch, source);
    if (subject.empty()) {
        return nullptr;
    }
    // A stored halt may name only the back end or the repository, and then covers all of its work.
    const std::string whole = source == Source::Redeploy ? subject : subject.substr(0, subject.find(' '));
    for (const ControlId id : state.halts()) {
        const Control& halt = state.at(id);
        if (const std::string& work = halt.get<effect::Halt>().work;
            (work == subject || work == whole) && halt.scope == Scope::gate(*gateOf(source))) {
            return &halt;
        }
    }
    return nullptr;
}

const Rollout* holdOn(const State& state, const Site& site, const std::string& branch) {
    if (state.releases().holding.empty()) {
        return nullptr;
    }
    for (const RolloutTarget* target : targetsOf(state, site.id)) {
        const Rollout* rollout = target->branch == branch ? state.find(target->rollout) : nullptr;
        if (rollout && (rollout->holding || rollout->state == RolloutState::Done)) {
            return rollout->holding ? rollout : nullptr;
        }
    }
    // An instance that was made since the rollout began is no target yet, but is held too.
    const Instance* instance = state.find(Instance::idOf(site.id));
    if (!instance || instance->branch != branch) {
        return nullptr;
    }
    for (const RolloutId id : state.releases().holding | std::views::reverse) {
        if (state.at(id).app == instance->app) {
            return &state.at(id);
        }
    }
    return nullptr;
}

const Control* holdControlOf(const State& state, RolloutId rollout) {
    const auto controls = state.controlsOn(Scope::all());
    const auto found = std::ranges::find(controls, std::optional(rollout), &Control::rollout);
    return found == controls.end() ? nullptr : *found;
}

std::vector<const RolloutTarget*> targetsOf(const State& state, SiteId site) {
    const auto& all = state.releases().targets;
    std::vector<const RolloutTarget*> found;
    for (auto next = std::reverse_iterator(all.lower_bound({{site.value + 1}, {}}));
         next != all.rend() && next->first == site; ++next) {
        found.push_back(&state.at(next->second));
    }
    return found;
}

const RolloutTarget* targetOf(const State& state, const Build& build) {
    for (const RolloutTarget* target : targetsOf(state, build.site)) {
        if (target->build == build.id &&
            (target->state == TargetState::Building || target->state == TargetState::Reverting)) {
            return target;
        }
    }
    return nullptr;
}

const std::string& commitFor(const State& state, const RolloutTarget& target) {
    if (target.state == TargetState::Reverting) {
        return target.earlierCommit;
    }
    return target.commit.empty() ? state.at(target.rollout).commit : target.commit;
}

std::vector<TargetId> targetsIn(const State& state, RolloutId rollout, TargetState wanted, std::size_t most) {
    std::vector<TargetId> found;
    for (const auto& [number, wave] : wavesOf(state, rollout)) {
        const std::set<TargetId>& ids = wave.at(static_cast<std::size_t>(wanted));
        std::copy_n(ids.begin(), std::min(ids.size(), most - found.size()), std::back_inserter(found));
    }
    return found;
}

int countTargets(const State& state, RolloutId rollout, TargetState wanted, std::optional<int> wave) {
    std::size_t count = 0;
    for (const auto& [number, byState] : wavesOf(state, rollout)) {
        count += wave.value_or(number) == number ? byState.at(static_cast<std::size_t>(wanted)).size() : 0;
    }
    return static_cast<int>(count);
}

int countTargets(const State& state, RolloutId rollout) {
    int count = 0;
    for (const TargetState each : allOf<TargetState>()) {
        count += countTargets(state, rollout, each);
    }
    return count;
}

bool hasLostItsBuild(const State& state, const RolloutTarget& target, const Build& build) {
    const std::string& commit = commitFor(state, target);
    return build.commit != commit && !isSameCommit(build.commit, commit);
}

} // namespace headgate
