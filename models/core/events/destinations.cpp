#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/events/filters.h"
#include "models/core/events/recording.h"

namespace headgate {

namespace {

Outcome queueFor(const Context& context, const EventDestination& destination, Event event,
                 const std::string& summary) {
    event.only = destination.name;
    queueEvents(context.draft, {std::move(event)});
    Outcome outcome = context.audited({.action = "event-send", .summary = summary});
    outcome.notes.push_back(fmt::format(
        "headgate destination show {} has the answer, once the scheduler has sent it.", destination.name));
    return outcome;
}

} // namespace

Result<Outcome> handle(const Context& context, const AnnounceDestinations& command) {
    const State& state = context.state();
    for (const auto& [name, filter] : command.filters) {
        const std::int64_t last = state.nextId<EventBatch>().value - 1;
        const auto known = destinationNamed(state, name);
        EventDestination destination =
            known ? **known : EventDestination{.name = name, .progress = {.readTo = last, .doneTo = last}};
        destination.filter = filter;
        destination.missingSince.reset();
        context.draft.update(std::move(destination));
    }
    // Another scheduler may have it, so its events are kept for as long as if it were down.
    for (const auto& [id, destination] : state.all<EventDestination>()) {
        if (!command.filters.contains(destination.name) && !destination.missingSince) {
            context.draft.edit(id, [&](EventDestination& missing) { missing.missingSince = context.now(); });
        }
    }
    return Outcome{};
}

Result<Outcome> handle(const Context& context, const EventsSent& command) {
    const State& state = context.state();
    if (state.find(command.destination) && command.term == state.lease.term &&
        command.epoch == state.epoch()) {
        context.draft.edit(command.destination, [&](EventDestination& destination) {
            destination.droppedAt = command.progress.dropped > destination.progress.dropped
                                        ? context.now()
                                        : destination.droppedAt;
            destination.failingSince = command.progress.fault.empty()
                                           ? std::nullopt
                                           : std::optional(destination.failingSince.value_or(context.now()));
            destination.progress = command.progress;
        });
    }
    return Outcome{};
}

Result<Outcome> handle(const Context& context, const TestDestination& command) {
    const auto destination = destinationNamed(context.state(), command.name);
    HEADGATE_TRY(destination);
    return queueFor(context, **destination, {.at = context.now()}, "Queued a test for " + command.name);
}

Result<Outcome> handle(const Context& context, const ResendEvent& command) {
    const auto destination = destinationNamed(context.state(), command.name);
    HEADGATE_TRY(destination);
    for (const EventAttempt& attempt : (*destination)->progress.latest) {
        if (attempt.event.key == command.event) {
            return queueFor(context, **destination, attempt.event,
                            fmt::format("Queued {} again for {}", command.event, command.name));
        }
    }
    return fail(Fault::NotFound, "{} is not among the last {} events of {}.", quote(command.event),
                EventDestination::mostAttemptsKept, command.name);
}

Result<Outcome> handle(const Context& context, const RemoveDestination& command) {
    const auto destination = destinationNamed(context.state(), command.name);
    HEADGATE_TRY(destination);
    if (!(*destination)->missingSince) {
        return fail(Fault::Conflict, "The scheduler has {} in its headgate.toml. Take it out there first.",
                    command.name);
    }
    context.draft.edit((*destination)->id,
                       [&](EventDestination& removed) { removed.removedAt = context.now(); });
    return context.audited({.action = "destination-remove",
                            .summary = "Removed the destination " + command.name,
                            .reason = command.reason});
}

} // namespace headgate
