#include "models/core/releases/wave_checks.h"

#include "models/core/base/commits.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/environments/wanted.h"
#include "models/core/releases/rollouts.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace headgate {

namespace {

constexpr int alikeThatStop = 3;

/// A site's back end, team, set of variable names and starting commit.
constexpr int waysToDiffer = 4;
using Kinds = std::array<KindId, waysToDiffer>;

/// Numbers the kinds of each target, and counts the targets of each kind.
std::vector<Kinds> kindsOf(const State& state, const std::vector<RolloutTarget>& targets,
                           std::vector<int>& sizes) {
    std::array<boost::unordered_flat_map<std::string_view, KindId, std::hash<std::string_view>>, waysToDiffer>
        known;
    std::set<std::string> nameSets;
    std::vector<Kinds> all(targets.size());
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const RolloutTarget& target = targets[i];
        const Environment* environment = environmentOf(state, target.site, target.branch);
        const Team& team = state.teamOf(target.site);
        const std::string_view commit = environment ? std::string_view(environment->liveCommit()) : "";
        std::string variables;
        for (const Variable* variable : variablesFor(state, state.at(target.site), target.branch)) {
            variables += variable->name + ' ';
        }
        const std::array<std::string_view, waysToDiffer> names{
            state.at(target.site).backend, team.sites > 1 ? std::string_view(team.name) : "",
            *nameSets.insert(variables).first, commit.substr(0, shortestHash)};
        for (std::size_t way = 0; way < names.size(); ++way) {
            const auto [entry, isNew] = known.at(way).try_emplace(names.at(way), KindId{std::ssize(sizes)});
            sizes.resize(sizes.size() + (isNew ? 1 : 0));
            ++sizes.at(static_cast<std::size_t>(entry->second.value));
            all[i].at(way) = entry->second;
        }
    }
    return all;
}

/// Has the rest of each kind wait for the verdict on its first site. The list of kinds is stored with each
/// verdict, so it is bounded.
void planTrials(const std::vector<Kinds>& kinds, const std::vector<int>& sizes,
                std::vector<RolloutTarget>& targets, Rollout& rollout) {
    constexpr std::size_t mostTrials = 1000;
    std::set<KindId> tried;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        for (const KindId kind : kinds[i]) {
            if (sizes.at(static_cast<std::size_t>(kind.value)) > 1 &&
                (tried.size() < mostTrials || tried.contains(kind))) {
                tried.insert(kind);
                targets[i].kinds.push_back(kind);
            }
        }
    }
    rollout.trials.assign(tried.begin(), tried.end());
}

} // namespace

std::string whyHalt(const State& state, const Rollout& rollout) {
    const int failed = countTargets(state, rollout.id, TargetState::Failed) - rollout.excused;
    if (const int allowed = allowedFailures(state, rollout); failed > allowed) {
        return fmt::format("{} failed in wave {}, and {} {} allowed", failed, rollout.wave + 1,
                           allowed == 0 ? "none" : std::to_string(allowed), allowed > 1 ? "are" : "is");
    }
    if (rollout.maxFailures) {
        return "";
    }
    if (rollout.bad >= alikeThatStop) {
        return fmt::format("{} sites were deployed and fail their checks", rollout.bad);
    }
    std::map<Id<Cause>, int> counts;
    return std::ranges::any_of(rollout.newCauses,
                               [&](Id<Cause> cause) { return ++counts[cause] >= alikeThatStop; })
               ? fmt::format("{} failed by a cause that the week before had not seen", alikeThatStop)
               : "";
}

bool meetsAnOutage(const State& state, const Rollout& rollout) {
    return std::ranges::any_of(state.releases().outages, [&](Id<Assessment> id) {
        const RolloutTarget* target = targetAwaiting(state, state.at(id));
        return target && target->rollout == rollout.id;
    });
}

bool awaitsVerdicts(const State& state, const Rollout& rollout) {
    constexpr int fewestThatStop = 10;
    return !state.releases().assessments.empty() &&
           (countTargets(state, rollout.id, TargetState::Checking) >=
                std::max(fewestThatStop, countTargets(state, rollout.id, TargetState::Succeeded)) ||
            meetsAnOutage(state, rollout));
}

bool cannotBeJudged(const State& state, const Rollout& rollout) {
    return rollout.unknown >= alikeThatStop && countTargets(state, rollout.id, TargetState::Succeeded) == 0;
}

void checkWaveAgain(Draft& draft, const Rollout& rollout) {
    const State& state = draft.state();
    draft.edit(rollout.id, [](Rollout& baked) { baked.checkedAgain = true; });
    for (const TargetId id : targetsIn(state, rollout.id, TargetState::Succeeded)) {
        const RolloutTarget& target = state.at(id);
        const Environment* environment =
            target.wave == rollout.wave ? environmentOf(state, target.site, target.branch) : nullptr;
        if (environment && environment->verdict() == CheckVerdict::Good &&
            environment->lastBuild == target.build &&
            assessAgain(draft, *environment, Stage::After, *target.build)) {
            draft.edit(id, [](RolloutTarget& again) { again.state = TargetState::Checking; });
        }
    }
}

int classOf(const State& state, SiteId site) {
    const Instance* instance = state.find(Instance::idOf(site));
    return !instance ? 2 : !instance->claimedAt ? 0 : instance->beta || instance->trial ? 1 : 2;
}

void putKindsFirst(const State& state, std::vector<RolloutTarget>& targets, Rollout& rollout) {
    std::vector<int> sizes;
    const std::vector<Kinds> kinds = kindsOf(state, targets, sizes);
    if (!state.all<Check>().empty()) {
        planTrials(kinds, sizes, targets, rollout);
    }
    // The first of a back end or a team goes ahead of the first of a commit, as every site may have a commit
    // of its own.
    std::vector<std::array<int, 3>> places; // Each has a class, a rank in it, and the target's index.
    std::vector<int> seenInClass(sizes.size(), -1);
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const int itsClass = classOf(state, targets[i].site);
        int rank = waysToDiffer;
        for (int way = waysToDiffer - 1; way >= 0 && targets[i].state == TargetState::Waiting; --way) {
            const auto kind = static_cast<std::size_t>(kinds[i].at(static_cast<std::size_t>(way)).value);
            rank = std::exchange(seenInClass.at(kind), itsClass) != itsClass ? way : rank;
        }
        places.push_back({itsClass, rank, static_cast<int>(i)});
    }
    if (std::ranges::is_sorted(places)) {
        return;
    }
    std::ranges::sort(places);
    std::vector<RolloutTarget> sorted;
    sorted.reserve(targets.size());
    for (const auto& place : places) {
        sorted.push_back(std::move(targets[static_cast<std::size_t>(place.back())]));
    }
    targets = std::move(sorted);
}

void surveyPeers(Draft& draft, const std::vector<RolloutTarget>& targets) {
    constexpr int mostOfABackend = 10;
    const State& state = draft.state();
    std::map<std::string_view, int> surveyed;
    for (auto target = targets.rbegin(); !state.all<Check>().empty() && target != targets.rend() - 1;
         ++target) {
        if (++surveyed[state.at(target->site).backend] <= mostOfABackend &&
            !checksOf(state, target->site, target->branch).empty()) {
            assessAgain(draft, keepEnvironment(draft, target->site, target->branch), Stage::Once);
        }
    }
}

} // namespace headgate
