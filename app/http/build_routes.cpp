#include "app/http/call.h"

#include <QUrlQuery>

#include <ranges>

namespace headgate::http {

namespace {

struct Criteria {
    std::optional<std::string> site;
    std::optional<std::string> state;
    std::optional<Source> source;

    explicit Criteria(Fields& fields)
        : site(fields.text("site")), state(fields.text("state")), source(fields.choice<Source>("source")) {}

    [[nodiscard]] BuildFilter filter(const State& all, std::string_view defaultState) const {
        return orReject(BuildFilter::of(all, site, state.value_or(std::string(defaultState)), source));
    }
};

void submit(Call& call) {
    const std::string& key = call.idempotencyKey;
    if (plainLine(key, 255) != key) {
        Fields::reject("Idempotency-Key", "text of at most 255 bytes");
    }
    Fields& fields = call.fields;
    call.execute(Submit{fields.required("site"), fields.required("branch"),
                        fields.text("commit").value_or(""),
                        fields.choice<Source>("source").value_or(Source::Api),
                        key.empty() ? "" : call.actor().name + ' ' + key},
                 202, [](const Receipt& receipt) { return toJson(receipt.views.front()); });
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
    const Table<Build>& live = state.all<Build>();
    for (auto next = std::reverse_iterator(query.before ? live.lower_bound(*query.before) : live.end());
         next != live.rend() && std::ssize(found) < query.limit; ++next) {
        if (query.filter.matches(state, next->second)) {
            found.insert(*next);
        }
    }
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
    const Criteria criteria(call.fields);
    const auto before = call.fields.id("before");
    const int limit = pageSize(call.fields);
    call.inspect([=](Call& self, const State& state, Time) {
        const BuildQuery query{criteria.filter(state, ""),
                               before ? std::optional(BuildId{*before}) : std::nullopt, limit};
        gather(self, state, query, [=](Call& last, const State& all, Time now, const Table<Build>& builds) {
            Json page = Json::array();
            for (const auto& [id, build] : builds | std::views::reverse) {
                const Build* current = all.find(id);
                BuildView view{current ? *current : build, all.at(build.site).name};
                page.push_back(toJson(current ? viewOf(all, *current, now) : view));
            }
            Response response{200, dump(page)};
            if (std::ssize(builds) == limit) {
                std::string link = fmt::format("?limit={}&before={}", limit, builds.begin()->first.value);
                for (const auto& [name, value] :
                     {std::pair{"site", criteria.site},
                      {"state", criteria.state},
                      {"source", criteria.source ? std::optional(std::string(nameOf(*criteria.source)))
                                                 : std::nullopt}}) {
                    link +=
                        value
                            ? fmt::format("&{}={}", name,
                                          QByteArray::fromStdString(*value).toPercentEncoding().toStdString())
                            : "";
                }
                response.headers["Link"] = fmt::format("</v1/builds{}>; rel=\"next\"", link);
            }
            last.answer(std::move(response));
        });
    });
}

template <class Kind>
void actOnOne(Call& call) {
    call.execute(Kind{{BuildId{call.id()}}, call.fields.reason()});
}

template <class Kind>
void actOnMany(Call& call) {
    const auto ids = call.fields.builds("ids");
    const Criteria criteria(call.fields);
    const std::string reason = call.fields.reason();
    if (ids.has_value() == (criteria.site || criteria.state || criteria.source)) {
        throw Rejection{refusal(400, "Give either ids, or any of site, state and source.")};
    }
    if (ids) {
        call.execute(Kind{*ids, reason});
        return;
    }
    call.inspect([=](Call& self, const State& state, Time) {
        BuildQuery query{criteria.filter(state, usualTargetsOf<Kind>)};
        query.limit = query.filter.mayMatchFinished() ? mostFinishedSelected : unlimited;
        gather(self, state, query, [reason](Call& last, const State&, Time, const Table<Build>& builds) {
            Kind command{.reason = reason};
            std::ranges::transform(builds, std::back_inserter(command.builds),
                                   [](const auto& entry) { return entry.first; });
            last.execute(std::move(command));
        });
    });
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
            {"GET", "/v1/builds/*", std::nullopt, showOne}};
}

} // namespace headgate::http
