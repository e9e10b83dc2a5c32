#include "app/api/call.h"
#include "app/formats/exports.h"

namespace headgate::http {

namespace {

void showStatus(Call& call) {
    call.inspect([](Call& self, const State& state, Time now) { self.answer(statusJson(state, now)); });
}

void listControls(Call& call) {
    call.inspect([](Call& self, const State& state, Time) {
        Json all = Json::array();
        for (const auto& [id, control] : state.all<Control>()) {
            if (isWithin(state, self.confinement(), control)) {
                all.push_back(toJson(control));
            }
        }
        self.answer(all);
    });
}

void setLimit(Call& call) {
    Fields& fields = call.fields;
    const auto limitKind = call.choice<LimitKind>("limit");
    if (!fields.has("value")) {
        Fields::reject("value", "a number, or null for the default");
    }
    call.execute(SetLimit{{limitKind, fields.scope()},
                          fields.allowingNull("value").number("value"),
                          fields.span("for"),
                          fields.reason(),
                          fields.number("if_revision")});
}

void pause(Call& call) {
    call.execute(Pause{call.fields.scope(), call.fields.reason(), call.fields.span("for")});
}

void resume(Call& call) {
    call.execute(Resume{call.fields.scope(), call.fields.number("ramp"), call.fields.reason()});
}

void drain(Call& call) {
    const Pause toIdle{call.fields.scope(), call.fields.reason(), call.fields.span("for"), true};
    const auto perHour = call.fields.number("per_hour");
    call.execute(perHour ? Command(DrainBacklog{toIdle.scope, *perHour, toIdle.reason, toIdle.span})
                         : Command(toIdle));
}

void end(Call& call) {
    call.execute(EndControl{{call.id()},
                            call.fields.number("ramp"),
                            call.fields.reason(),
                            call.fields.choice<RestoredInstances>("instances"),
                            call.fields.flag("tear_down").value_or(false)});
}

void extend(Call& call) {
    call.execute(ExtendControl{
        {call.id()}, orReject(parseDuration(call.fields.required("by"))), call.fields.reason()});
}

void undo(Call& call) {
    call.execute(Undo{{call.id()}, call.fields.reason()});
}

void listLimits(Call& call) {
    call.inspect([](Call& self, const State& state, Time) { self.answer(limitsJson(state)); });
}

void listDeliveries(Call& call) {
    call.read([limit = pageSize(call.fields)](Call& self, History& history) {
        self.answer(toJson(history.deliveries(limit)));
    });
}

void listAudit(Call& call) {
    const auto before = call.fields.id("before");
    const AuditQuery query{.before = before ? std::optional(AuditId{*before}) : std::nullopt,
                           .limit = pageSize(call.fields)};
    call.read([query](Call& self, History& history) { self.answer(toJson(history.audit(query))); });
}

void exportTimeline(Call& call) {
    const Duration span = call.fields.span("since").value_or(4h);
    const Duration length = std::min(span, call.fields.span("for").value_or(span));
    const std::string format = call.fields.text("format").value_or("markdown");
    if (format != "markdown" && format != "csv") {
        Fields::reject("format", "markdown or csv");
    }
    call.inspect([=](Call& self, const State&, Time now) {
        self.readSlowly([=](Call& reading, History& history) {
            const Timeline timeline = Timeline::gather(history, now - span, now - span + length);
            reading.answer(Response{200,
                                    format == "csv" ? timeline.csv() : timeline.markdown(),
                                    {{"Content-Type", "text/" + format + "; charset=utf-8"}}});
        });
    });
}

void showUsage(Call& call) {
    const Duration span = call.fields.span("since").value_or(std::chrono::days(7));
    const UsageBy by = call.fields.choice<UsageBy>("by").value_or(UsageBy::Team);
    call.inspect([=](Call& self, const State&, Time now) {
        self.readSlowly([=](Call& reading, History& history) {
            reading.inspect(
                [by, rows = history.usage(now - span, now)](Call& last, const State& state, Time) {
                    last.answer(toJson(sumUsage(state, rows, by)));
                });
        });
    });
}

} // namespace

std::vector<Route> controlRoutes() {
    using enum Role;
    using enum Route::Reach;
    return {{"GET", "/v1/status", Viewer, showStatus},
            {"GET", "/metrics", Viewer, serveMetrics, OwnSites},
            {"GET", "/v1/controls", Viewer, listControls, OwnSites},
            {"GET", "/v1/audit", Viewer, listAudit},
            {"GET", "/v1/timeline", Viewer, exportTimeline},
            {"POST", "/v1/limits/*", Operator, setLimit},
            {"POST", "/v1/pause", Operator, pause, OwnSites},
            {"POST", "/v1/resume", Operator, resume, OwnSites},
            {"POST", "/v1/drain", Operator, drain},
            {"POST", "/v1/controls/*/end", Operator, end, OwnSites},
            {"POST", "/v1/controls/*/extend", Operator, extend, OwnSites},
            {"POST", "/v1/audit/*/undo", Operator, undo},
            {"GET", "/v1/usage", Viewer, showUsage},
            {"GET", "/v1/limits", Viewer, listLimits},
            {"GET", "/v1/deliveries", Viewer, listDeliveries}};
}

} // namespace headgate::http
