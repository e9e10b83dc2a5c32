#include "app/api/call.h"

#include <QUrlQuery>

#include <ranges>

namespace headgate::http {

namespace {

BuildCriteria criteriaOf(Fields& fields) {
    return {fields.text("site"), fields.text("state"), fields.choice<Source>("source"), fields.text("team")};
}

/// To a confined caller, the builds of other sites do not exist. `use` runs on the engine's thread.
void withBuild(Call& call, const std::function<void(Call&, const State&, Time, const Build&)>& use) {
    const BuildId id{call.id()};
    const auto found = [id, use](Call& self, const State& state, Time now, const Build* build) {
        if (!build || !isWithin(state, self.confinement(), build->site)) {
            throw Rejection{refusal(404, fmt::format("There is no build {}.", label(id)))};
        }
        use(self, state, now, *build);
    };
    call.inspect([id, found](Call& self, const State& state, Time now) {
        if (const Build* live = state.find(id)) {
            found(self, state, now, live);
            return;
        }
        self.read([id, found](Call& reading, History& history) {
            reading.inspect([found, build = history.build(id)](Call& last, const State& later, Time then) {
                found(last, later, then, build ? &*build : nullptr);
            });
        });
    });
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
    if (call.token.role == Role::Viewer && !call.token.readsLogs) {
        throw Rejection{
            refusal(403, "Logs need the operator role, or a viewer's token that was made with --logs.")};
    }
    withBuild(call, [offset](Call& finding, const State&, Time, const Build& build) {
        finding.read([build, offset](Call& self, History& history) {
            // A token of the same name may have been someone else's before.
            const auto isOwn = [&](const headgate::Request& request) {
                return request.requester == self.actor().name && request.at >= self.token.createdAt;
            };
            if (self.token.role == Role::Submitter &&
                std::ranges::none_of(history.requests(build.id), isOwn)) {
                throw Rejection{refusal(403, "A submitter reads only the logs of its own requests.")};
            }
            const LogPiece piece = orReject(self.machine().readLog(self.database, build, offset));
            self.answer(Response{200,
                                 plainLog(piece.text),
                                 {{"Content-Type", "text/plain; charset=utf-8"},
                                  {"X-Content-Type-Options", "nosniff"},
                                  {"Next-Offset", std::to_string(piece.next)}}});
        });
    });
}

void showOne(Call& call) {
    withBuild(call, [](Call& self, const State& state, Time now, const Build& build) {
        self.answer(self.shown(viewOf(state, build, now)));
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
            const BuildQuery query{orReject(visibleBuilds(state, self.confinement(), criteria, removedSite)),
                                   before ? std::optional(BuildId{*before}) : std::nullopt, limit};
            gather(
                self, state, query, [=](Call& last, const State& all, Time now, const Table<Build>& builds) {
                    Json page = Json::array();
                    for (const auto& [id, build] : builds | std::views::reverse) {
                        const Build* current = all.find(id);
                        BuildView view{current ? *current : build, all.siteNameOf(build)};
                        page.push_back(last.shown(current ? viewOf(all, *current, now) : view));
                    }
                    Response response{200, dump(page)};
                    if (std::ssize(builds) == limit) {
                        std::string link =
                            fmt::format("?limit={}&before={}", limit, builds.begin()->first.value);
                        for (const auto& [name, value] :
                             {std::pair{"site", criteria.site},
                              {"state", criteria.state},
                              {"team", criteria.team},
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
        throw Rejection{refusal(400, "Give either ids, or any of site, team, state and source.")};
    }
    call.execute(Kind{ids.value_or(std::vector<BuildId>()), call.fields.reason(), criteria});
}

} // namespace

std::vector<Route> buildRoutes() {
    using enum Role;
    using enum Route::Reach;
    return {{"POST", "/v1/builds", Submitter, submit, OwnSites},
            {"GET", "/v1/builds", Viewer, list, OwnSites},
            {"POST", "/v1/builds/move-to-front", Operator, actOnMany<MoveToFront>, OwnSites},
            {"POST", "/v1/builds/start-now", Operator, actOnMany<StartNow>},
            {"POST", "/v1/builds/cancel", Operator, actOnMany<Cancel>, OwnSites},
            {"POST", "/v1/builds/retry", Operator, actOnMany<Retry>, OwnSites},
            {"POST", "/v1/builds/release", Operator, actOnMany<ReleaseSlot>},
            {"POST", "/v1/builds/*/move-to-front", Operator, actOnOne<MoveToFront>, OwnSites},
            {"POST", "/v1/builds/*/start-now", Operator, actOnOne<StartNow>},
            {"POST", "/v1/builds/*/cancel", Operator, actOnOne<Cancel>, OwnSites},
            {"POST", "/v1/builds/*/retry", Operator, actOnOne<Retry>, OwnSites},
            {"POST", "/v1/builds/*/release", Operator, actOnOne<ReleaseSlot>},
            {"GET", "/v1/builds/*/log", std::nullopt, showLog, OwnSites},
            {"GET", "/v1/builds/*", std::nullopt, showOne, OwnSites}};
}

} // namespace headgate::http
