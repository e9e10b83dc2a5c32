#include "models/core/controls/windows.h"

#include "models/core/access/rights.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"

#include <cstdio>

namespace headgate {

namespace {

constexpr int minutesOfADay = 24 * 60;
constexpr auto weekdays =
    spelled("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday");

/// One end of a window, as it was typed.
struct When {
    Repeat repeat = Repeat::Once;
    int minute = 0;
    Time moment;
};

Result<When> parseWhen(const Context& context, std::string_view typed, const std::string& zone) {
    const std::string text = foldCase(trimmed(typed));
    if (const auto minute = parseTimeOfDay(text)) {
        return When{Repeat::Daily, *minute};
    }
    const std::string_view word = std::string_view(text).substr(0, text.find(' '));
    const auto* day = std::ranges::find_if(
        weekdays, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
    if (const auto minute = parseTimeOfDay(trimmed(std::string_view(text).substr(word.size())));
        minute && day != weekdays.end()) {
        return When{Repeat::Weekly, static_cast<int>(day - weekdays.begin()) * minutesOfADay + *minute};
    }
    if (const auto moment = parseMoment(context, text, zone)) {
        return When{.moment = *moment};
    }
    return fail(
        Fault::Invalid,
        R"({} is not a time. Write 2027-01-05T22:00:00Z for once, "22:00" for daily, or "Fri 17:00" for weekly.)",
        quote(typed));
}

/// Lists a window's openings for the next five weeks, without those that have ended or been opened. If its
/// zone is unknown, the openings that it has already stay.
void plan(const Context& context, Window& window) {
    const Time now = context.now();
    const auto offset = context.zoneOffset(window.zone, now);
    if (window.repeat == Repeat::Once || !offset) {
        while (window.coming.size() >= 2 &&
               (window.coming[1] <= now || window.coming[0] <= window.lastOpening)) {
            window.coming.erase(window.coming.begin(), window.coming.begin() + 2);
        }
        return;
    }
    const int period = minutesOfADay * (window.repeat == Repeat::Daily ? 1 : 7);
    const Duration length = 1min * ((window.untilMinute - window.fromMinute + period) % period);
    const auto today = std::chrono::floor<std::chrono::days>(now + *offset);
    const Time lastMonday =
        today - (std::chrono::weekday(today) - std::chrono::Monday) - std::chrono::weeks(1);
    window.coming.clear();
    for (Time local = lastMonday + 1min * window.fromMinute; local < today + std::chrono::weeks(5);
         local += 1min * period) {
        const Time from = momentOf(context.zoneOffset, window.zone, local);
        if (const Time until = momentOf(context.zoneOffset, window.zone, local + length);
            until > std::max(from, now) && from > window.lastOpening) {
            window.coming.insert(window.coming.end(), {from, until});
        }
    }
}

void tend(const Context& context, Window window) {
    plan(context, window);
    if (window.coming.size() >= 2 && window.coming.front() <= context.now()) {
        const Control* extended =
            openingOf(context.state(), window); // An opening may have been extended into the next.
        const Time until = std::max(window.coming[1], extended ? *extended->expiresAt : Time());
        if (extended) {
            endControl(context.draft, extended->id);
        }
        const Control& opened = context.draft.put(
            Control{.effect = effect::Window{window.name, window.productionOnly, window.ramp},
                    .scope = window.scope,
                    .owner = window.owner,
                    .reason = window.reason,
                    .createdAt = context.now(),
                    .expiresAt = until});
        context.audit(
            {.action = "window", .scope = window.scope, .summary = describe(opened, context.now())});
        window.control = opened.id;
        window.lastOpening = window.coming.front();
        plan(context, window);
    }
    window.removed =
        window.repeat == Repeat::Once && window.coming.empty() && !openingOf(context.state(), window);
    context.draft.update(std::move(window));
}

Result<Window> windowWithTimes(const Context& context, const AddWindow& command) {
    HEADGATE_TRY(checkZone(context, command.zone));
    const auto from = parseWhen(context, command.from, command.zone);
    HEADGATE_TRY(from);
    const auto until = parseWhen(context, command.until, command.zone);
    HEADGATE_TRY(until);
    if (from->repeat != until->repeat) {
        return fail(Fault::Invalid, "Write both ends of the window in one way: as dates, as times of day, or "
                                    "as weekdays with times.");
    }
    if (from->repeat != Repeat::Once) {
        if (from->minute == until->minute) {
            return fail(Fault::Invalid, "The window has no length: it ends when it begins.");
        }
        return Window{.repeat = from->repeat,
                      .fromMinute = from->minute,
                      .untilMinute = until->minute,
                      .zone = command.zone};
    }
    if (until->moment <= from->moment) {
        return fail(Fault::Invalid, "The window has no length: it must end after it begins.");
    }
    return Window{.zone = command.zone, .coming = {from->moment, until->moment}};
}

/// Spells a time as "22:00", or as "Fri 17:00" for a weekly window.
std::string spellMinute(Repeat repeat, int minute) {
    const std::string day =
        capitalised(weekdays.at(static_cast<std::size_t>(minute / minutesOfADay % 7)).substr(0, 3)) + ' ';
    return fmt::format("{}{:02}:{:02}", repeat == Repeat::Weekly ? day : "", minute / 60 % 24, minute % 60);
}

} // namespace

const Window* windowNamed(const State& state, std::string_view name) {
    for (const auto& [id, window] : state.all<Window>()) {
        if (window.live() && foldCase(window.name) == foldCase(name)) {
            return &window;
        }
    }
    return nullptr;
}

Result<Window> planWindow(const Context& context, const AddWindow& command) {
    auto window = windowWithTimes(context, command);
    HEADGATE_TRY(window);
    window->name = command.name;
    window->scope = command.scope;
    window->productionOnly = command.productionOnly;
    window->ramp = command.ramp;
    window->owner = context.actor.name;
    window->reason = plainLine(trimmed(command.reason));
    return window;
}

AddWindow termsOf(const State& state, const Window& window) {
    AddWindow terms{window.name,           "",          "",           window.zone, window.scope,
                    window.productionOnly, window.ramp, window.reason};
    const auto spell = [](Time time) { return formatTime(time).substr(0, 19) + 'Z'; };
    if (window.repeat != Repeat::Once) {
        terms.from = spellMinute(window.repeat, window.fromMinute);
        terms.until = spellMinute(window.repeat, window.untilMinute);
    } else if (window.coming.size() >= 2) {
        terms.from = spell(window.coming[0]);
        terms.until = spell(window.coming[1]);
    } else if (const Control* open = openingOf(state, window)) {
        terms.from = spell(*window.lastOpening);
        terms.until = spell(*open->expiresAt);
    }
    return terms;
}

void openWindows(const Context& context) {
    for (const auto& [id, window] : context.state().all<Window>()) {
        const bool due = window.coming.empty() ? !openingOf(context.state(), window)
                                               : window.coming.front() <= context.now();
        if (due && window.live()) {
            tend(context, window);
        }
    }
}

void moveWindows(Draft& draft, const std::string& site, const std::optional<std::string>& newName) {
    for (const auto& [id, window] : draft.state().all<Window>()) {
        if (window.scope == Scope::site(site)) {
            draft.edit(id, [&](Window& moved) {
                moved.scope.name = newName.value_or(site);
                moved.removed = moved.removed || !newName;
            });
        }
    }
}

const Control* openingOf(const State& state, const Window& window) {
    const Control* control = window.control ? state.find(*window.control) : nullptr;
    return control && control->live() ? control : nullptr;
}

std::string describeTimes(const Window& window, const State& state) {
    if (window.repeat == Repeat::Once) {
        const auto spell = [](Time time) { return formatTime(time).substr(0, 16).replace(10, 1, " "); };
        const Control* open = openingOf(state, window);
        return window.coming.size() >= 2
                   ? fmt::format("{} to {} UTC", spell(window.coming[0]), spell(window.coming[1]))
               : open ? fmt::format("{} to {} UTC", spell(*window.lastOpening), spell(*open->expiresAt))
                      : "over";
    }
    return fmt::format("{} to {} {}, {}", spellMinute(window.repeat, window.fromMinute),
                       spellMinute(window.repeat, window.untilMinute), window.zone, nameOf(window.repeat));
}

std::string describeScope(const Window& window) {
    return !window.productionOnly         ? describe(window.scope)
           : window.scope == Scope::all() ? "all production branches"
                                          : "production of " + describe(window.scope);
}

std::string standingOf(const State& state, const Window& window, Time now) {
    if (const Control* open = openingOf(state, window)) {
        return fmt::format("open, {} left", describe(*open->expiresAt - now));
    }
    return window.coming.empty() ? "over" : "opens in " + describe(window.coming.front() - now);
}

const Window* nextWindow(const State& state) {
    const Window* next = nullptr;
    for (const auto& [id, window] : state.all<Window>()) {
        next = !window.coming.empty() && !openingOf(state, window) &&
                       (!next || window.coming.front() < next->coming.front())
                   ? &window
                   : next;
    }
    return next;
}

std::string describeComing(const State& state, const Window& window, Time now) {
    return fmt::format("{} {}, on {}", window.name, standingOf(state, window, now), describeScope(window));
}

Result<Outcome> addWindow(const Context& context, const AddWindow& command) {
    constexpr std::size_t mostWindows = 1000;
    const State& state = context.state();
    if (trimmed(command.name).empty() || plainLine(command.name, 100) != command.name) {
        return fail(Fault::Invalid, "Name the window, in one line of up to 100 bytes.");
    }
    if (windowNamed(state, command.name)) {
        return fail(Fault::Conflict, "There is already a window named {}. Remove it, or choose another name.",
                    quote(command.name));
    }
    if (state.all<Window>().size() >= mostWindows) {
        return fail(Fault::TooMany, "There are {} windows, which is the most. Remove some.", mostWindows);
    }
    auto window = planWindow(context, command);
    HEADGATE_TRY(window);
    if (window->isOver(context.now())) {
        return fail(Fault::Invalid, "That window is over already.");
    }
    if (command.ramp && (*command.ramp < 1 || *command.ramp > 10'000)) {
        return fail(Fault::Invalid, "A ramp allows 1 to 10000 starts a minute.");
    }
    HEADGATE_TRY(checkReason(command.reason, "plan a window"));
    const Window& stored = context.draft.put(std::move(*window));
    Outcome outcome =
        context.audited({.action = "window-add",
                         .scope = command.scope,
                         .summary = fmt::format("Added the window {} on {}: {}", stored.name,
                                                describeScope(stored), describeTimes(stored, state)),
                         .reason = command.reason});
    tend(context, stored);
    outcome.notes.push_back(fmt::format("It {}{}.", openingOf(state, stored) ? "is " : "",
                                        standingOf(state, stored, context.now())));
    return outcome;
}

Result<Outcome> handle(const Context& context, const AddWindow& command) {
    const auto scope = existingScope(context.state(), command.scope);
    HEADGATE_TRY(scope);
    AddWindow checked = command;
    checked.scope = *scope;
    return addWindow(context, checked);
}

Result<Outcome> handle(const Context& context, const RemoveWindow& command) {
    const Window* window = windowNamed(context.state(), command.name);
    if (!window) {
        return fail(Fault::NotFound, "There is no window named {}.", quote(command.name));
    }
    const Control* open = openingOf(context.state(), *window);
    if (open) {
        endControl(context.draft, open->id);
    }
    context.draft.edit(window->id, [](Window& gone) { gone.removed = true; });
    return context.audited(
        {.action = "window-remove",
         .scope = window->scope,
         .summary = fmt::format("Removed the window {}{}", window->name, open ? ", which was open" : ""),
         .reason = command.reason});
}

Result<> permit(const Context& context, const AddWindow& command) {
    // All teams share one bound on the number of windows, which no token may use up.
    constexpr int mostOfAToken = 20;
    if (std::ranges::count_if(context.state().all<Window>(), [&](const auto& entry) {
            return entry.second.live() && entry.second.owner == context.actor.name;
        }) >= mostOfAToken) {
        return refuseConfined(context, fmt::format("have more than {} windows", mostOfAToken));
    }
    return checkOwnScope(context, command.scope);
}

Result<> permit(const Context& context, const RemoveWindow& command) {
    const Window* window = windowNamed(context.state(), command.name);
    if (!window || !maySee(context, window->scope, window->owner)) {
        return fail(Fault::NotFound, "There is no window named {}.", quote(command.name));
    }
    return window->owner == context.actor.name ? Result<>()
                                               : refuseConfined(context, "remove someone else's window");
}

} // namespace headgate
