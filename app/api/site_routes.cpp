#include "app/api/call.h"

namespace headgate::http {

namespace {

SiteFields siteFields(std::string name, Fields& fields) {
    // A null goes back to the default.
    const auto team = fields.allowingNull("team").text("team");
    const auto overlap = fields.allowingNull("overlap").choice<Overlap>("overlap");
    return {std::move(name),
            fields.text("backend"),
            fields.number("cap"),
            fields.flag("parallel_branches"),
            fields.words("nightly"),
            fields.words("branches"),
            fields.text("repository"),
            fields.flag("follow"),
            fields.flag("pushes"),
            fields.text("production"),
            fields.text("standby"),
            fields.flag("previews"),
            fields.text("preview_titles"),
            fields.words("teardown"),
            fields.words("skip_markers"),
            fields.has("team") ? std::optional(team.value_or("")) : std::nullopt,
            fields.has("overlap") ? std::make_optional<std::optional<Overlap>>(overlap) : std::nullopt,
            fields.flag("free_held").value_or(false)};
}

/// In the order in which they were added, from after the one that `after` names.
template <class Row, class Present>
void listAfter(Call& call, Present present) {
    const auto after = call.fields.text("after");
    call.read([after, present, limit = pageSize(call.fields)](Call& reading, History& history) {
        const auto removed = after ? history.siteNamed(*after) : std::nullopt;
        reading.inspect([=](Call& self, const State& state, Time) {
            const auto last = after && state.siteNamed(*after) ? state.siteNamed(*after)->id : removed;
            if (after && (!last || !isWithin(state, self.confinement(), *last))) {
                Fields::reject("after", "the last name of the previous page");
            }
            Json page = Json::array();
            for (auto next = state.all<Row>().upper_bound({last.value_or(SiteId{}).value});
                 next != state.all<Row>().end() && std::ssize(page) < limit; ++next) {
                if (const Site& site = state.at(SiteId{next->first.value});
                    !site.removed && isWithin(self.confinement(), site)) {
                    page.push_back(present(state, next->second));
                }
            }
            self.answer(page);
        });
    });
}

void listSites(Call& call) {
    listAfter<Site>(call, [](const State& state, const Site& site) { return toJson(viewOf(state, site)); });
}

void listInstances(Call& call) {
    listAfter<Instance>(
        call, [](const State& state, const Instance& instance) { return toJson(viewOf(state, instance)); });
}

void showSite(Call& call) {
    call.inspect([](Call& self, const State& state, Time) {
        self.answer(toJson(viewOf(state, *orReject(visibleSite(state, self.confinement(), self.argument)))));
    });
}

void addSite(Call& call) {
    call.execute(AddSite{siteFields(call.fields.required("name"), call.fields), call.localBackends(),
                         call.machine().config().publisherNames()},
                 201);
}

void editSite(Call& call) {
    call.execute(EditSite{siteFields(call.argument, call.fields), call.localBackends(),
                          call.machine().config().publisherNames()});
}

void renameSite(Call& call) {
    call.execute(RenameSite{call.argument, call.fields.required("name"), call.fields.reason(),
                            call.fields.flag("free_held").value_or(false)});
}

void removeSite(Call& call) {
    call.execute(RemoveSite{call.argument, call.fields.reason()});
}

} // namespace

std::vector<Route> siteRoutes() {
    using enum Role;
    using enum Route::Reach;
    return {{"GET", "/v1/sites", Viewer, listSites, OwnSites},
            {"POST", "/v1/sites", Operator, addSite},
            {"GET", "/v1/sites/*", Viewer, showSite, OwnSites},
            {"PATCH", "/v1/sites/*", Operator, editSite, OwnSites},
            {"DELETE", "/v1/sites/*", Operator, removeSite},
            {"POST", "/v1/sites/*/rename", Operator, renameSite},
            {"GET", "/v1/instances", Viewer, listInstances, OwnSites}};
}

} // namespace headgate::http
