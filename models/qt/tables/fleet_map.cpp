#include "models/qt/tables/fleet_map.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/selection.h"
#include "models/core/environments/live.h"
#include "models/core/insight/environment_views.h"
#include "models/core/state/repositories.h"

#include <ranges>

namespace headgate {

namespace {

bool describes(const State& state, SiteId site, const std::string& commit, const std::string& text) {
    const CommitFacts& facts = factsOf(state, site, commit);
    // One letter or digit would be the start of every sixteenth hash.
    constexpr std::size_t shortestStart = 3;
    return (text.size() >= shortestStart && !commit.empty() &&
            (containsFolded(std::string_view(commit).substr(0, text.size()), text) ||
             isSameCommit(commit, text))) ||
           containsFolded(facts.subject, text) || containsFolded(facts.author, text);
}

/// Gives the largest teams a group each, and all other sites the last. Returns each team's group.
std::vector<std::size_t> groupTeams(const State& state, FleetMap& map) {
    constexpr std::size_t mostTeams = 3;
    const std::vector<Team>& teams = state.teams();
    std::vector<std::size_t> largest;
    for (std::size_t team = 0; team < teams.size(); ++team) {
        if (teams[team].sites > 1) {
            largest.push_back(team);
        }
    }
    std::ranges::stable_sort(largest, std::greater(), [&](std::size_t team) { return teams[team].sites; });
    largest.resize(std::min(largest.size(), mostTeams));

    std::vector<std::size_t> groups(teams.size(), largest.size());
    for (const std::size_t team : largest) {
        groups[team] = map.groups.size();
        map.groups.push_back({teams[team].name});
    }
    map.groups.push_back({largest.empty() ? "All sites" : "Other sites"});
    return groups;
}

void chooseCommits(const std::unordered_map<std::string_view, int>& counts,
                   const std::array<std::string, FleetMap::mostCommits>& shown, FleetMap& map) {
    std::vector<std::pair<int, std::string_view>> shared;
    for (const auto& [commit, sites] : counts) {
        if (sites > 1) {
            shared.emplace_back(sites, commit);
        }
    }
    std::ranges::sort(shared, std::greater());
    shared.resize(std::min(shared.size(), FleetMap::mostCommits));
    for (std::size_t place = 0; place < shown.size(); ++place) {
        if (std::erase_if(shared, [&](const auto& each) { return each.second == shown.at(place); }) > 0) {
            map.commits.at(place) = shown.at(place);
        }
    }
    for (const auto& [sites, commit] : shared) {
        *std::ranges::find(map.commits, "") = commit;
    }
}

} // namespace

Standing standingOf(const State& state, const Environment& environment) {
    if (environment.fate == Fate::Owed) {
        return pinOf(state, state.at(environment.site), environment.name) ? Standing::Behind
                                                                          : Standing::OnItsWay;
    }
    if (environment.fate == Fate::Failed || environment.failing()) {
        return Standing::Failed;
    }
    return isBehind(environment)                             ? Standing::Behind
           : environment.verdict() == CheckVerdict::Checking ? Standing::OnItsWay
           : environment.deployments.empty()                 ? Standing::Nothing
                                                             : Standing::AsWanted;
}

Tone toneOf(Standing standing) {
    constexpr std::array tones{Tone::Danger, Tone::Warning, Tone::InProgress, Tone::Muted, Tone::Muted};
    return tones.at(static_cast<std::size_t>(standing));
}

bool FleetFilter::matches(const State& state, const Site& site, const Environment* environment) const {
    if (site.removed || (environment && environment->gone()) ||
        (show == Show::Behind && (!environment || (!isBehind(*environment) && !environment->failing() &&
                                                   environment->verdict() != CheckVerdict::Unknown))) ||
        (show == Show::Production && environment && environment->name != productionBranchOf(state, site))) {
        return false;
    }
    const std::string& team = state.teamOf(site.id).name;
    return containsFolded(site.name, text) || text == team || text == "team " + team ||
           (environment &&
            (containsFolded(environment->name, text) || text == nameOf(standingOf(state, *environment)) ||
             text == nameOf(environment->verdict()) ||
             describes(state, site.id, environment->liveCommit(), text) ||
             // Otherwise a rollback of all that match would also take those that only wait for the commit.
             (show == Show::Behind && describes(state, site.id, wantedCommitOf(*environment), text))));
}

FleetMap mapFleet(const State& state, const FleetFilter& filter,
                  const std::array<std::string, FleetMap::mostCommits>& shown) {
    FleetMap map;
    const std::vector<std::size_t> groupOfTeam = groupTeams(state, map);
    // A hash may be spelt in full on one site and shortened on another.
    const auto spelling = [](std::string_view commit) {
        return isHash(commit) ? commit.substr(0, shortestHash) : commit;
    };
    std::vector<std::vector<std::pair<FleetMap::Square, std::string_view>>> byGroup(map.groups.size());
    std::unordered_map<std::string_view, int> counts;
    for (const auto& [id, site] : state.all<Site>()) {
        if (site.removed) {
            continue;
        }
        const Environment* production = environmentOf(state, id, productionBranchOf(state, site));
        const std::string_view commit = production ? spelling(production->liveCommit()) : "";
        byGroup[groupOfTeam[state.teamNumberOf(id)]].emplace_back(
            FleetMap::Square{.site = id,
                             .environment = production ? production->id : Id<Environment>{},
                             .standing = production ? standingOf(state, *production) : Standing::Nothing,
                             .matches = filter.matches(state, site, production)},
            commit);
        counts[commit] += commit.empty() ? 0 : 1;
    }
    chooseCommits(counts, shown, map);

    map.squares.reserve(state.all<Site>().size());
    for (std::size_t group = 0; group < byGroup.size(); ++group) {
        map.groups[group].first = static_cast<int>(map.squares.size());
        map.groups[group].count = static_cast<int>(byGroup[group].size());
        for (auto [square, commit] : byGroup[group]) {
            if (!commit.empty()) {
                square.commit =
                    static_cast<std::uint8_t>(std::ranges::find(map.commits, commit) - map.commits.begin());
            }
            ++map.byCommit.at(square.commit);
            ++map.byStanding.at(static_cast<std::size_t>(square.standing));
            map.squares.push_back(square);
        }
    }
    std::erase_if(map.groups, [](const FleetMap::Group& group) { return group.count == 0; });
    return map;
}

} // namespace headgate
