#pragma once

#include "models/core/commands/commands.h"
#include "models/ports/logs.h"

namespace headgate {

/// The demo has these sites for the sake of its past. They get no pushes while it runs.
inline constexpr auto sitesOfThePast =
    spelled("uni/library", "uni/campus", "uni/alumni", "uni/research", "uni/courses", "uni/sport",
            "news/front", "news/sport", "news/weather", "news/culture", "news/archive", "city/permits",
            "parks/events", "transit/alerts");

/// Returns a push to the repository of the site's name, which follows what the branch was last asked to have.
/// Without a subject it gets an everyday one.
Push inventPush(const State& state, const std::string& site, const std::string& branch,
                const std::string& commit, std::string_view subject = {});

struct InventedPast {
    AddPast rows;
    std::map<LogId, std::string> logs;
};

/// Simulates the last day on the state's sites. Builds fail in it by three causes: a registry that could not
/// be reached, one team's full disk, and a commit that several sites share.
InventedPast inventPast(State state, Time now);

} // namespace headgate
