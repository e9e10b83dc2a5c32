#include "app/api/call.h"
#include "models/core/insight/team_views.h"

namespace headgate::http {

namespace {

void listTeams(Call& call) {
    call.inspect([](Call& self, const State& state, Time now) {
        Json all = Json::array();
        for (const TeamView& view : teamViews(state, true)) {
            if (isWithin(state, self.confinement(), Scope::team(view.team.name))) {
                all.push_back(toJson(view, now));
            }
        }
        self.answer(all);
    });
}

void listWindows(Call& call) {
    call.inspect([](Call& self, const State& state, Time) {
        Json all = Json::array();
        for (const auto& [id, window] : state.all<Window>()) {
            if (isWithin(state, self.confinement(), window.scope)) {
                all.push_back(toJson(state, window));
            }
        }
        self.answer(all);
    });
}

void addWindow(Call& call) {
    Fields& fields = call.fields;
    call.execute(AddWindow{fields.required("name"), fields.required("from"), fields.required("until"),
                           fields.text("zone").value_or(AddWindow{}.zone), fields.scope(),
                           fields.flag("production_only").value_or(false), fields.number("ramp"),
                           fields.reason()},
                 201);
}

void removeWindow(Call& call) {
    call.execute(RemoveWindow{call.argument, call.fields.reason()});
}

} // namespace

std::vector<Route> teamRoutes() {
    using enum Role;
    using enum Route::Reach;
    return {{"GET", "/v1/teams", Viewer, listTeams, OwnSites},
            {"GET", "/v1/windows", Viewer, listWindows, OwnSites},
            {"POST", "/v1/windows", Operator, addWindow, OwnSites},
            {"DELETE", "/v1/windows/*", Operator, removeWindow, OwnSites}};
}

} // namespace headgate::http
