#include "app/http/call.h"

namespace headgate::http {

namespace {

SiteFields siteFields(std::string name, Fields& fields) {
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
            fields.words("skip_markers")};
}

/// In the order in which they were added, from after the one that `after` names.
template <class Row, class Present>
void listAfter(Call& call, Present present) {
    const auto after = call.fields.text("after");
    call.read([after, present, limit = pageSize(call.fields)](Call& reading, History& history) {
        const auto removed = after ? history.siteNamed(*after) : std::nullopt;
        reading.inspect([=](Call& self, const State& state, Time) {
            const auto last = after && state.siteNamed(*after) ? state.siteNamed(*after)->id : removed;
            if (after && !last) {
                Fields::reject("after", "the last name of the previous page");
            }
            Json page = Json::array();
            for (auto next = state.all<Row>().upper_bound({last.value_or(SiteId{}).value});
                 next != state.all<Row>().end() && std::ssize(page) < limit; ++next) {
                if (!state.at(SiteId{next->first.value}).removed) {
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
        self.answer(toJson(viewOf(state, *orReject(existingSite(state, self.argument)))));
    });
}

void addSite(Call& call) {
    call.execute(AddSite{siteFields(call.fields.required("name"), call.fields), call.localBackends()}, 201);
}

void editSite(Call& call) {
    call.execute(EditSite{siteFields(call.argument, call.fields), call.localBackends()});
}

void renameSite(Call& call) {
    call.execute(RenameSite{call.argument, call.fields.required("name"), call.fields.reason()});
}

void removeSite(Call& call) {
    call.execute(RemoveSite{call.argument, call.fields.reason()});
}

} // namespace

std::vector<Route> siteRoutes() {
    using enum Role;
    return {
        {"GET", "/v1/sites", Viewer, listSites},         {"POST", "/v1/sites", Operator, addSite},
        {"GET", "/v1/sites/*", Viewer, showSite},        {"PATCH", "/v1/sites/*", Operator, editSite},
        {"DELETE", "/v1/sites/*", Operator, removeSite}, {"POST", "/v1/sites/*/rename", Operator, renameSite},
        {"GET", "/v1/instances", Viewer, listInstances}};
}

} // namespace headgate::http
