#include "app/formats/status.h"
#include "app/operations/operation.h"
#include "models/core/controls/windows.h"
#include "models/core/fleet/passes.h"

namespace headgate::ops {

namespace {

struct ShowStatus {
    static constexpr About about{.verb = "status",
                                 .route = "GET /v1/status",
                                 .help =
                                     "Show the scheduler, the load, the gates, any controls, and troubles",
                                 .rights = forViewers,
                                 .answer = "Status"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        if (const auto fromLeader = call.host.statusFromLeader()) {
            show(call, *fromLeader);
            return;
        }
        call.inspect(wholeState, [](Call& self, const State& state, Time now) {
            if (self.asker.isVerb) {
                show(self, describeStatus(state, now));
            } else {
                self.answer({.json = statusJson(state, now)});
            }
        });
    }

    static void show(Call& call, const std::string& described) {
        const Json status = Json::parse(described);
        Reply reply{.json = {{"environment", call.host.label()}}};
        reply.json.update(status["json"]);
        const auto line = [&](const std::string& name, const std::string& text) {
            reply.lines.push_back(fmt::format("{:<12} {}", name, text));
        };
        line("Environment", call.host.label());
        for (const Json& pair : status["lines"]) {
            line(pair[0], pair[1]);
        }
        call.answer(std::move(reply));
    }
};

struct ListControls {
    static constexpr About about{.verb = "controls",
                                 .route = "GET /v1/controls",
                                 .help = "List the pauses, overrides and other controls in force",
                                 .rights = forTeamViewers,
                                 .answer = "Control[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(Excerpt::withoutSites(), [](Call& self, const State& state, Time now) {
            Listing listing{{">ID", "KIND", "IN FORCE"}, "No pause, drain or override is in force."};
            for (const auto& entry : state.all<Control>()) {
                if (const Control& control = entry.second; isWithin(state, self.confinement(), control)) {
                    self.add(listing, toJson(control), [&] {
                        return Cells{std::to_string(control.id.value), std::string(nameOf(control.kind())),
                                     describe(control, now)};
                    });
                }
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

struct ListWindows {
    static constexpr About about{.verb = "windows",
                                 .route = "GET /v1/windows",
                                 .help = "List the planned windows",
                                 .rights = forTeamViewers,
                                 .answer = "Window[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(Excerpt::withoutSites(), [](Call& self, const State& state, Time now) {
            Listing listing{
                {"WINDOW", "ON", "WHEN", "NOW", "BY", "WHY"},
                "No windows. Plan one: headgate window add NAME --from WHEN --until WHEN --reason R"};
            for (const auto& entry : state.all<Window>()) {
                if (const Window& window = entry.second; isWithin(state, self.confinement(), window.scope)) {
                    self.add(listing, toJson(state, window), [&] {
                        return Cells{window.name,
                                     describeScope(window),
                                     describeTimes(window, state),
                                     standingOf(state, window, now),
                                     window.owner,
                                     window.reason};
                    });
                }
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

struct ListLimits {
    static constexpr About about{.verb = "limits",
                                 .route = "GET /v1/limits",
                                 .help = "List the limits in force, and where each comes from",
                                 .rights = forViewers,
                                 .answer = "Limit[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(Excerpt::withoutBacklog(), [](Call& self, const State& state, Time now) {
            Listing listing{{"LIMIT", "OF", ">VALUE", "UNIT", "FROM"}};
            for (const LimitKey& key : allLimits(state)) {
                self.add(listing, toJson(state, key), [&] {
                    const Limit limit = limitOf(state, key);
                    return Cells{std::string(nameOf(key.limitKind)), describe(key.scope), figure(limit.value),
                                 std::string(unitOf(key)), describeOrigin(state, limit, now)};
                });
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

struct ListGates {
    static constexpr About about{.verb = "gates",
                                 .route = "GET /v1/gates",
                                 .help = "List the gates, with their budgets and backlogs",
                                 .rights = forViewers,
                                 .answer = "Gate[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(wholeState, [](Call& self, const State& state, Time now) {
            Listing listing{{"GATE", "NOW", "PASS", "RATE FROM"}};
            for (const Gate gate : meteredGates) {
                const GateFigures figures = figuresOf(state, gate, now);
                self.add(listing, toJson(state, figures), [&] {
                    return Cells{std::string(nameOf(gate)),
                                 (figures.paused ? "paused · " : "") + describe(figures, now),
                                 describe(passOf(gate), scheduleOf(state, passOf(gate)).cadence),
                                 describeOrigin(state, limitOf(state, LimitKey::gateRate(gate)), now)};
                });
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

} // namespace

std::vector<Operation> controlQueries() {
    return {declare<ShowStatus>(), declare<ListControls>(), declare<ListWindows>(), declare<ListLimits>(),
            declare<ListGates>()};
}

} // namespace headgate::ops
