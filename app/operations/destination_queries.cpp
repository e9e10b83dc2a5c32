#include "app/operations/operation.h"
#include "models/core/events/filters.h"

namespace headgate::ops {

namespace {

struct ListDestinations {
    static constexpr About about{.verb = "destinations",
                                 .route = "GET /v1/destinations",
                                 .help = "List the destinations of events, and how each is doing",
                                 .rights = forViewers,
                                 .answer = "Destination[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(Excerpt::withoutSites(), [](Call& self, const State& state, Time) {
            Listing listing{{"DESTINATION", "TAKES", ">WAITING", ">DROPPED", "FAULT"},
                            "No destinations. Add [events.NAME] to the scheduler's headgate.toml."};
            for (const auto& entry : state.all<EventDestination>()) {
                const EventDestination& each = entry.second;
                self.add(listing, toJson(each), [&] {
                    return Cells{each.name, describe(each.filter), std::to_string(each.progress.waiting),
                                 std::to_string(each.progress.dropped), each.progress.fault};
                });
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

struct ShowDestination {
    std::string name;

    static constexpr About about{.verb = "destination show",
                                 .route = "GET /v1/destinations/{name}",
                                 .help = "Show a destination's last deliveries",
                                 .rights = forViewers,
                                 .answer = "Destination"};

    static void fields(auto& self, auto& form) { form(destinationField, self.name); }

    void serve(Call& call) const {
        call.inspect(Excerpt::withoutSites(), [*this](Call& self, const State& state, Time now) {
            const EventDestination& destination = *orRefuse(destinationNamed(state, name));
            Listing listing{{"EVENT", "TYPE", "SITE", ">TRIED", "ANSWER"},
                            "Nothing has been sent to it yet."};
            for (const EventAttempt& each : destination.progress.latest) {
                listing.add({}, {each.event.key, std::string(nameOf(each.event.type)), each.event.site,
                                 relative(each.at, now), each.answer});
            }
            self.answer({.json = toJson(destination), .list = std::move(listing)});
        });
    }
};

} // namespace

std::vector<Operation> destinationQueries() {
    return {declare<ListDestinations>(), declare<ShowDestination>()};
}

} // namespace headgate::ops
