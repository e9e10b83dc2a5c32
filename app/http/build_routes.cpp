#include "app/http/call.h"

#include <QUrlQuery>

#include <ranges>

namespace headgate::http {

namespace {

BuildCriteria criteriaOf(Fields& fields) {
    return {fields.text("site"), fields.text("state"), fields.choice<Source>("source")};
}

void submit(Call& call) {
    Fields& fields = call.fields;
    call.execute(Submit{fields.required("site"), fields.required("branch"),
                        fields.allowingNull("commit").text("commit").value_or(""),
                        fields.choice<Source>("source").value_or(Source::Api)},
                 202, [](const Receipt& receipt) { return toJson(receipt.views.front()); });
}

void showLog(Call& call) {
    const std::int64_t offset = call.fields.id("offset").value_or(0);
    if (offset < 0) {
        Fields::reject("offset", "a number of bytes");
    }
    call.read([id = BuildId{call.id()}, offset](Call& self, History& history) {
        const auto build = history.build(id);
        if (!build) {
            throw Rejection{refusal(404, fmt::format("There is no build {}.", label(id)))};
        }
        const std::string bytes = orReject(self.machine().readLog(self.database, *build, offset));
        self.answer(Response{200,
                             plainLog(bytes),
                             {{"Content-Type", "text/plain; charset=utf-8"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Next-Offset", std::to_string(offset + std::ssize(bytes))}}});
    });
}

void showOne(Call& call) {
    call.inspect([id = BuildId{call.id()}](Call& self, const State& state, Time now) {
        if (const Build* live = state.find(id)) {
            self.answer(toJson(viewOf(state, *live, now)));
            return;
        }
        self.read([id](Call& reading, History& history) {
            const auto build = history.build(id);
            if (!build) {
                throw Rejection{refusal(404, fmt::format("There is no build {}.", label(id)))};
            }
            reading.inspect([build](Call& last, const State& sites, Time then) {
                last.answer(toJson(viewOf(sites, *build, then)));
            });
        });
    });
}

/// Gathers the newest `query.limit` builds that match. The live ones are read first, so one that ends
/// meanwhile is found among the finished rather than missed.
void gather(Call& call, const State& state, const BuildQuery& query,
            const std::function<void(Call&, const State&, Time, const Table<Build>&)>& use) {
    Table<Build> found;
    visitUnfinished(state, query.filter, query.before, [&](const Build& build) {
        found.emplace(build.id, build);
        return std::ssize(found) < query.limit;
    });
    call.read([=](Call& reading, History& history) mutable {
        for (Build& build : history.finishedBuilds(query)) {
            found.insert_or_assign(build.id, std::move(build));
        }
        while (std::ssize(found) > query.limit) {
            found.erase(found.begin());
        }
        reading.inspect([found = std::move(found), use](Call& last, const State& all, Time now) {
            use(last, all, now, found);
        });
    });
}

void list(Call& call) {
    const BuildCriteria criteria = criteriaOf(call.fields);
    const auto before = call.fields.id("before");
    const int limit = pageSize(call.fields);
    const auto listWith = [=](std::optional<SiteId> removedSite) {
        return [=](Call& self, const State& state, Time) {
            const BuildQuery query{orReject(BuildFilter::of(state, criteria, {}, removedSite)),
                                   before ? std::optional(BuildId{*before}) : std::nullopt, limit};
            gather(
                self, state, query, [=](Call& last, const State& all, Time now, const Table<Build>& builds) {
                    Json page = Json::array();
                    for (const auto& [id, build] : builds | std::views::reverse) {
                        const Build* current = all.find(id);
                        BuildView view{current ? *current : build, all.siteNameOf(build)};
                        page.push_back(toJson(current ? viewOf(all, *current, now) : view));
                    }
                    Response response{200, dump(page)};
                    if (std::ssize(builds) == limit) {
                        std::string link =
                            fmt::format("?limit={}&before={}", limit, builds.begin()->first.value);
                        for (const auto& [name, value] :
                             {std::pair{"site", criteria.site},
                              {"state", criteria.state},
                              {"source", criteria.source
                                             ? std::optional(std::string(nameOf(*criteria.source)))
                                             : std::nullopt}}) {
                            link +=
                                value
                                    ? fmt::format(
                                          "&{}={}", name,
                                          QByteArray::fromStdString(*value).toPercentEncoding().toStdString())
                                    : "";
                        }
                        response.headers["Link"] = fmt::format("</v1/builds{}>; rel=\"next\"", link);
                    }
                    last.answer(std::move(response));
                });
        };
    };
    call.read([=](Call& self, History& history) {
        self.inspect(listWith(criteria.site ? history.siteNamed(*criteria.site) : std::nullopt));
    });
}

template <class Kind>
void actOnOne(Call& call) {
    call.execute(Kind{{BuildId{call.id()}}, call.fields.reason()});
}

template <class Kind>
void actOnMany(Call& call) {
    const auto ids = call.fields.builds("ids");
    const BuildCriteria criteria = criteriaOf(call.fields);
    if (ids.has_value() == criteria.given()) {
        throw Rejection{refusal(400, "Give either ids, or any of site, state and source.")};
    }
    call.execute(Kind{ids.value_or(std::vector<BuildId>()), call.fields.reason(), criteria});
}

} // namespace

std::vector<Route> buildRoutes() {
    using enum Role;
    return {{"POST", "/v1/builds", Submitter, submit},
            {"GET", "/v1/builds", Viewer, list},
            {"POST", "/v1/builds/move-to-front", Operator, actOnMany<MoveToFront>},
            {"POST", "/v1/builds/start-now", Operator, actOnMany<StartNow>},
            {"POST", "/v1/builds/cancel", Operator, actOnMany<Cancel>},
            {"POST", "/v1/builds/retry", Operator, actOnMany<Retry>},
            {"POST", "/v1/builds/release", Operator, actOnMany<ReleaseSlot>},
            {"POST", "/v1/builds/*/move-to-front", Operator, actOnOne<MoveToFront>},
            {"POST", "/v1/builds/*/start-now", Operator, actOnOne<StartNow>},
            {"POST", "/v1/builds/*/cancel", Operator, actOnOne<Cancel>},
            {"POST", "/v1/builds/*/retry", Operator, actOnOne<Retry>},
            {"POST", "/v1/builds/*/release", Operator, actOnOne<ReleaseSlot>},
            {"GET", "/v1/builds/*/log", Operator, showLog},
            {"GET", "/v1/builds/*", std::nullopt, showOne}};
}

} // namespace headgate::http
