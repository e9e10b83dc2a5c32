#pragma once

#include "models/core/state/limits.h"

namespace headgate {

struct TeamView {
    TeamNumber number = 0;
    Team team;
    Limit cap;
    bool paused = false;
    int failing = 0;
    std::optional<Time> waitingSince; ///< Of its oldest waiting build.
};

/// By name. Without `loners`, only the teams that are more than a site on its own with nothing set.
std::vector<TeamView> teamViews(const State& state, bool loners);

} // namespace headgate
