#pragma once

#include "models/core/state/limits.h"

namespace headgate {

struct TeamView {
    TeamNumber number = 0;
    Team team;
    Limit cap;
    bool paused = false;
    int failing = 0;
    std::optional<Time> waitingSince; ///< The team's oldest waiting build has waited since this time.
};

/// Returns the teams, ordered by name. Without `loners`, it leaves out each that is only a lone
/// site with nothing set.
std::vector<TeamView> teamViews(const State& state, bool loners);

} // namespace headgate
