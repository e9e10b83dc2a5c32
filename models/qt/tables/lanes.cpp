#include "models/qt/tables/lanes.h"

#include "models/core/state/limits.h"

#include <deque>
#include <span>

namespace headgate {

namespace {

using BuildsWithTeams = std::vector<std::pair<const Build*, const std::string*>>;

/// Those whose builds took the most time, waiting or running.
std::vector<std::string> busiestTeams(const BuildsWithTeams& builds, const Lanes& lanes, Time now,
                                      std::vector<std::string> coloured) {
    boost::unordered_flat_map<std::string_view, Duration> totals;
    for (const auto& [build, team] : builds) {
        if (!build->gate()) {
            totals[*team] += std::min(build->finishedAt.value_or(now), lanes.to) -
                             std::max(build->requestedAt, lanes.from);
        }
    }
    std::vector<std::pair<Duration, std::string_view>> ranked;
    std::ranges::transform(totals, std::back_inserter(ranked),
                           [](const auto& entry) { return std::pair(entry.second, entry.first); });
    std::ranges::sort(ranked, std::greater());
    coloured.resize(Lanes::groupCount - 2);
    const auto weightOf = [&](const std::string& team) {
        return team.empty() ? -2ms : totals.contains(team) ? totals.at(team) : -1ms;
    };
    // A team keeps its colour while it has a build in view. The last colour is kept for a team that floods.
    const auto steady = std::span(coloured).first(coloured.size() - 1);
    for (const auto& [total, team] : ranked) {
        if (std::ranges::count(coloured, team) > 0) {
            continue;
        }
        if (std::string& weakest = *std::ranges::min_element(steady, {}, weightOf); weightOf(weakest) < 0ms) {
            weakest = team;
        } else if (total > 5 * weightOf(coloured.back()) &&
                   (total > 2 * weightOf(weakest) || ranked.size() == coloured.size())) {
            coloured.back() = team;
        }
    }
    return coloured;
}

} // namespace

int Lanes::groupOf(const std::string& team) const {
    const auto found = std::ranges::find(teams, team);
    return found == teams.end() ? others : 2 + static_cast<int>(found - teams.begin());
}

Lanes Lanes::of(const State& state, Time now, Time from, Time to, const std::vector<Build>& finished,
                const std::vector<std::string>& coloured) {
    Lanes lanes{.from = from, .to = to, .waiting = Steps(steps)};
    BuildsWithTeams builds;
    std::deque<std::string> teamsOfRemoved;
    const auto add = [&](const Build& build) {
        builds.emplace_back(&build, state.find(build.site) ? &state.teamOf(build.site).name
                                                           : &teamsOfRemoved.emplace_back(
                                                                 state.teamNameFor(build.siteName, "", "")));
    };
    for (const Build& build : finished) {
        if (!state.find(build.id) && build.finishedAt >= from) {
            add(build);
        }
    }
    for (const auto& [id, build] : state.all<Build>()) {
        if (build.requestedAt < to) {
            add(build);
        }
    }
    lanes.teams = busiestTeams(builds, lanes, now, coloured);

    std::vector<std::tuple<Time, int, int>>
        changes; // Of the waiting builds: when, by how many, and of which group.
    for (const auto& [build, team] : builds) {
        const int group = build->gate() ? bulk : lanes.groupOf(*team);
        if (const Time served = build->startedAt.value_or(build->finishedAt.value_or(Time::max()));
            served > std::max(from, build->requestedAt)) {
            changes.emplace_back(std::max(from, build->requestedAt), 1, group);
            if (served < to) {
                changes.emplace_back(served, -1, group);
            }
        }
        if (build->startedAt && build->startedAt < to) {
            lanes.bars.push_back({*build, 0, group});
            lanes.bars.back().build.siteName = state.siteNameOf(*build);
        }
    }
    std::ranges::sort(changes);
    std::array<float, groupCount> level{};
    auto next = changes.begin();
    for (int i = 0; auto& peak : lanes.waiting) {
        peak = level;
        for (const Time end = from + lanes.step() * ++i; next != changes.end() && std::get<Time>(*next) < end;
             ++next) {
            const auto group = static_cast<std::size_t>(std::get<2>(*next));
            peak.at(group) =
                std::max(peak.at(group), level.at(group) += static_cast<float>(std::get<1>(*next)));
        }
    }

    // Builders have no names, so a build takes the first lane that is free.
    std::ranges::sort(lanes.bars, {},
                      [](const Bar& bar) { return std::pair(*bar.build.startedAt, bar.build.id); });
    std::vector<Time> freeAt;
    for (Bar& bar : lanes.bars) {
        auto free = std::ranges::find_if(freeAt, [&](Time time) { return time <= bar.build.startedAt; });
        free = free == freeAt.end() ? freeAt.emplace(free) : free;
        *free = bar.build.finishedAt.value_or(Time::max());
        bar.lane = static_cast<int>(free - freeAt.begin());
    }
    constexpr int mostIdleShown = 20;
    lanes.laneCount =
        std::max({1, static_cast<int>(freeAt.size()), std::min(globalCap(state), mostIdleShown)});
    return lanes;
}

std::map<SiteId, int> Lanes::groupsOfSites(const State& state) const {
    std::map<SiteId, int> groups;
    for (const auto& [id, site] : state.all<Site>()) {
        if (const int group = groupOf(state.teamOf(id).name); group != others) {
            groups.emplace_hint(groups.end(), id, group);
        }
    }
    return groups;
}

void Lanes::takeShares(const std::vector<TimeShare>& shares) {
    bars = std::vector<Bar>(); // Unlike clear(), this frees them.
    waiting.clear();
    held.assign(steps, {});
    for (const TimeShare& share : shares) {
        held.at(static_cast<std::size_t>(std::clamp<std::int64_t>((share.at - from) / step(), 0, steps - 1)))
            .at(static_cast<std::size_t>(share.group)) +=
            static_cast<float>(share.builderTime.count()) / static_cast<float>(step().count());
    }
}

} // namespace headgate
