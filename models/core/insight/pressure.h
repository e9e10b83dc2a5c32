#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// A line of the list of who is building, waiting or failing.
struct PressureRow {
    enum class Kind {
        Team,
        SiteOfTeam,
        RestOfTeam,
        LoneSite, ///< The site is the only one of its team that is building, waiting or failing.
        Rest,
    };

    Kind kind = Kind::LoneSite;
    std::string name; ///< This is the name of the row's site, or else of its team.
    int sites = 1;    ///< The row sums up this many sites.
    Load load;
    bool folded = false; ///< The row is a team whose sites are left out.

    [[nodiscard]] bool isSite() const { return kind == Kind::SiteOfTeam || kind == Kind::LoneSite; }
};

/// The 100 teams with the most waiting, each followed by its three busiest sites and the sum of its others.
std::vector<PressureRow> pressureRows(const State& state);

/// Leaves out the sites of these teams.
std::vector<PressureRow> foldTeams(const std::vector<PressureRow>& rows, const std::set<std::string>& teams);

} // namespace headgate
