#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/event.h"

namespace headgate {

/// The destinations in the leader's configuration.
struct AnnounceDestinations {
    std::map<std::string, EventFilter> filters;
};

Result<Outcome> handle(const Context& context, const AnnounceDestinations& command);

/// How far the leader of this term and epoch has come with a destination.
struct EventsSent {
    Id<EventDestination> destination;
    std::int64_t term = 0;
    std::int64_t epoch = 0;
    EventProgress progress;
};

Result<Outcome> handle(const Context& context, const EventsSent& command);

inline constexpr Field destinationField = Field("name", "The destination").argument("NAME");

struct TestDestination {
    std::string name;

    static constexpr About about{.verb = "destination test",
                                 .route = "POST /v1/destinations/{name}/test",
                                 .help = "Have the scheduler send a destination an event of the type test"};

    static void fields(auto& self, auto& form) { form(destinationField, self.name); }
};

Result<Outcome> handle(const Context& context, const TestDestination& command);

struct ResendEvent {
    std::string name;
    std::string event;

    static constexpr About about{.verb = "destination resend",
                                 .route = "POST /v1/destinations/{name}/resend",
                                 .help = "Send one of a destination's last events again, under the same id"};

    static void fields(auto& self, auto& form) {
        form(destinationField, self.name);
        form(Field("event", "The event's id").argument("EVENT"), self.event);
    }
};

Result<Outcome> handle(const Context& context, const ResendEvent& command);

struct RemoveDestination {
    std::string name;
    std::string reason;

    static constexpr About about{
        .verb = "destination remove",
        .route = "DELETE /v1/destinations/{name}",
        .help = "Forget a destination that has left headgate.toml, and what waits for it"};

    static void fields(auto& self, auto& form) {
        form(destinationField, self.name);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RemoveDestination& command);

using EventCommands =
    std::variant<AnnounceDestinations, EventsSent, TestDestination, ResendEvent, RemoveDestination>;

} // namespace headgate
