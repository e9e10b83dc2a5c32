#include "models/core/events/filters.h"

#include "models/core/base/patterns.h"
#include "models/core/base/text.h"

#include <algorithm>
#include <span>

namespace headgate {

bool takes(const EventFilter& filter, EventType type) {
    if (type >= EventType::ProductionFailing) {
        return filter.chat && type != EventType::Test;
    }
    return !filter.chat && (filter.types.empty() || fitsAny(filter.types, std::string(nameOf(type))));
}

bool takes(const EventDestination& destination, const Event& event) {
    const EventFilter& filter = destination.filter;
    if (!event.only.empty()) {
        return event.only == destination.name;
    }
    const bool ofAll = filter.teams.empty() && filter.sites.empty();
    return takes(filter, event.type) &&
           (ofAll || (!event.site.empty() &&
                      (fitsAny(filter.teams, event.team) || fitsAny(filter.sites, foldCase(event.site)))));
}

Result<> checkEventTypes(const std::vector<std::string>& patterns) {
    constexpr auto all = enumNames(EventType{});
    const auto offered = std::span(all).first(static_cast<std::size_t>(EventType::ProductionFailing));
    for (const std::string& pattern : patterns) {
        if (!checkPattern(pattern) || std::ranges::none_of(offered, [&](std::string_view type) {
                return fits(pattern, std::string(type));
            })) {
            return fail(Fault::Invalid, "{} is no type of event; the types are {}", quote(pattern),
                        fmt::join(offered, ", "));
        }
    }
    return {};
}

Result<const EventDestination*> destinationNamed(const State& state, const std::string& name) {
    for (const auto& [id, destination] : state.all<EventDestination>()) {
        if (destination.live() && destination.name == name) {
            return &destination;
        }
    }
    return fail(Fault::NotFound,
                "No scheduler has had a destination named {}. Add [events.NAME] to its headgate.toml.",
                quote(name));
}

std::string describe(const EventFilter& filter) {
    return (filter.chat            ? "production failing and recovering"
            : filter.types.empty() ? "all events"
                                   : listed(filter.types)) +
           (filter.teams.empty() ? "" : ", of team " + listed(filter.teams)) +
           (filter.sites.empty() ? "" : ", of " + listed(filter.sites));
}

} // namespace headgate
