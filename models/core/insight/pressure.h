#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// A line of the list of who is building, waiting or failing.
struct PressureRow {
    enum class Kind {
        Team,
        SiteOfTeam,
        RestOfTeam,
        LoneSite, ///< The only such site of its team.
        Rest,
    };

    Kind kind = Kind::LoneSite;
    std::string name; ///< Of the site, or else of the team.
    int sites = 1;    ///< How many it sums up.
    Load load;
    bool folded = false; ///< A team whose sites are left out.

    [[nodiscard]] bool isSite() const { return kind == Kind::SiteOfTeam || kind == Kind::LoneSite; }
};

/// The 100 teams with the most waiting, each followed by its three busiest sites and the sum of its others.
std::vector<PressureRow> pressureRows(const State& state);

/// Leaves out the sites of these teams.
std::vector<PressureRow> foldTeams(const std::vector<PressureRow>& rows, const std::set<std::string>& teams);

} // namespace headgate
