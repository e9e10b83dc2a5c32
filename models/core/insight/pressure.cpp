#include "models/core/insight/pressure.h"

#include "models/core/environments/live.h"

#include <ranges>

namespace headgate {

namespace {

/// Returns a sort key under which the most waiting builds come first.
auto rankByPressure(const Load& load, const std::string& name) {
    return std::tuple(-load.waiting(), -load.inProgress, std::string_view(name));
}

void addSites(PressureRow& sum, const State& state, std::span<const SiteId> sites) {
    for (const SiteId site : sites) {
        const Load load = state.load(site);
        sum.load = {sum.load.pending + load.pending, sum.load.queued + load.queued,
                    sum.load.inProgress + load.inProgress};
        ++sum.sites;
    }
}

void listTeam(std::vector<PressureRow>& rows, const State& state, const Team& team,
              std::vector<SiteId> sites) {
    using Kind = PressureRow::Kind;
    constexpr std::size_t mostNamed = 3;
    if (sites.size() > 1) {
        rows.push_back({Kind::Team, team.name, static_cast<int>(sites.size()), team.load});
    }
    std::ranges::sort(sites, {},
                      [&](SiteId site) { return rankByPressure(state.load(site), state.at(site).name); });
    // A single further site is named, because "1 more" would take as much room as its name.
    const std::size_t named = sites.size() <= mostNamed + 1 ? sites.size() : mostNamed;
    for (const SiteId site : std::span(sites).first(named)) {
        rows.push_back(
            {sites.size() > 1 ? Kind::SiteOfTeam : Kind::LoneSite, state.at(site).name, 1, state.load(site)});
    }
    if (named < sites.size()) {
        addSites(rows.emplace_back(PressureRow{Kind::RestOfTeam, team.name, 0}), state,
                 std::span(sites).subspan(named));
    }
}

} // namespace

std::vector<PressureRow> pressureRows(const State& state) {
    constexpr std::size_t mostTeams = 100;
    std::map<TeamNumber, std::vector<SiteId>> sitesOf;
    for (const SiteId site : state.queues() | std::views::keys) {
        sitesOf[state.teamNumberOf(site)].push_back(site);
    }
    for (const SiteId site : failingSites(state)) {
        if (!state.queues().contains(site)) {
            sitesOf[state.teamNumberOf(site)].push_back(site);
        }
    }
    std::vector<TeamNumber> teams;
    std::ranges::copy(sitesOf | std::views::keys, std::back_inserter(teams));
    std::ranges::sort(teams, {}, [&](TeamNumber team) {
        return rankByPressure(state.teams()[team].load, state.teams()[team].name);
    });

    std::vector<PressureRow> rows;
    PressureRow rest{.kind = PressureRow::Kind::Rest, .sites = 0};
    for (std::size_t place = 0; const TeamNumber team : teams) {
        if (place++ < mostTeams) {
            listTeam(rows, state, state.teams()[team], sitesOf[team]);
        } else {
            addSites(rest, state, sitesOf[team]);
        }
    }
    if (rest.sites > 0) {
        rows.push_back(rest);
    }
    return rows;
}

std::vector<PressureRow> foldTeams(const std::vector<PressureRow>& rows, const std::set<std::string>& teams) {
    using Kind = PressureRow::Kind;
    std::vector<PressureRow> shown;
    for (const PressureRow& row : rows) {
        if ((row.kind != Kind::SiteOfTeam && row.kind != Kind::RestOfTeam) || !shown.back().folded) {
            shown.push_back(row);
            shown.back().folded = row.kind == Kind::Team && teams.contains(row.name);
        }
    }
    return shown;
}

} // namespace headgate
