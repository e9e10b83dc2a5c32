#include "models/core/insight/team_views.h"

#include "models/core/environments/live.h"

namespace headgate {

std::vector<TeamView> teamViews(const State& state, bool loners) {
    std::vector<TeamView> views;
    views.reserve(state.teams().size());
    for (const Team& team : state.teams()) {
        views.push_back({views.size(), team, limitOf(state, LimitKey::teamCap(team.name)),
                         isPaused(state, Scope::team(team.name))});
    }
    for (const SiteId site : failingSites(state)) {
        ++views[state.teamNumberOf(site)].failing;
    }
    for (const auto& [site, queue] : state.queues()) {
        if (auto& since = views[state.teamNumberOf(site)].waitingSince; !queue.waiting().empty()) {
            since = std::min(since.value_or(Time::max()), state.at(*queue.waiting().begin()).requestedAt);
        }
    }
    std::erase_if(views, [&](const TeamView& view) {
        return view.team.sites == 0 || (!loners && view.team.sites == 1 && view.team.chosenBy == 0 &&
                                        view.cap.inherited && !view.paused);
    });
    std::ranges::sort(views, {}, [](const TeamView& view) -> const std::string& { return view.team.name; });
    return views;
}

} // namespace headgate
