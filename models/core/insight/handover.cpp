#include "models/core/insight/handover.h"

#include "models/core/base/log_line.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/commands/control_records.h"
#include "models/core/commands/incident_commands.h"
#include "models/core/controls/windows.h"
#include "models/core/insight/release_views.h"
#include "models/core/insight/troubles.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/state/limits.h"

#include <ranges>

namespace headgate {

namespace {

using HandoverItems = std::vector<HandoverItem>;

void addTroubles(const State& state, Time now, Time horizon, HandoverItems& items) {
    for (TroubleView& view : troublesOf(state, now)) {
        removeLogLine(view.text); // A hand-over is made to be passed on.
        const Alert alert = view.alert.value_or(Alert{.since = now});
        items.push_back({.part = HandoverPart::Troubles,
                         .text = view.text,
                         .who = alert.takenBy,
                         .at = alert.since,
                         .why = view.snoozed ? view.care : "",
                         .alarming = !view.snoozed});
        if (view.snoozed && alert.snoozedUntil <= horizon) {
            items.push_back({HandoverPart::Lapsing,
                             fmt::format("The snooze of trouble {} ends", alert.id.value), alert.snoozedBy,
                             alert.snoozedUntil, alert.snoozeReason});
        }
    }
}

void addWorkUnderWay(const State& state, Time now, HandoverItems& items) {
    for (const auto& [id, rollout] : state.all<Rollout>()) {
        if (rollout.active()) {
            items.push_back({.part = HandoverPart::UnderWay,
                             .text = fmt::format("Rollout {} ({}). {}", id.value, titleOf(rollout),
                                                 standingOf(state, rollout, now)),
                             .who = rollout.owner,
                             .at = rollout.startedAt,
                             .why = rollout.reason,
                             .rollout = id});
            removeLogLine(items.back().text);
        }
    }
    for (const Id<Cause> id : state.releases().beingRetried) {
        if (const CauseRetry& retry = state.at(id).retry; retry.trial) {
            items.push_back({HandoverPart::UnderWay,
                             fmt::format("If {} succeeds, the other failures of cause {} are retried",
                                         label(*retry.trial), id.value),
                             retry.by, std::nullopt, retry.reason});
        }
    }
}

void addControls(const State& state, Time horizon, HandoverItems& items) {
    for (const auto& [id, control] : state.all<Control>()) {
        std::string reason = control.reason;
        removeLogLine(reason);
        const std::string headline = headlineOf(control);
        items.push_back(
            {.part = HandoverPart::NotDefault,
             .text = headline.starts_with(control.scope.name + ' ') ? headline : capitalised(headline),
             .who = control.owner,
             .at = control.createdAt,
             .why = reason,
             .control = id,
             .alarming = true});
        if (control.expiresAt && control.expiresAt <= horizon) {
            items.push_back({HandoverPart::Lapsing, capitalised(nounFor(control)) + " ends", control.owner,
                             control.expiresAt, reason, id});
        }
    }
    for (const auto& [id, window] : state.all<Window>()) {
        items.push_back({HandoverPart::NotDefault,
                         fmt::format("The window {} is planned on {}: {}", window.name, describeScope(window),
                                     describeTimes(window, state)),
                         window.owner, std::nullopt, window.reason});
        if (!window.coming.empty() && window.coming.front() <= horizon) {
            items.push_back({HandoverPart::Lapsing,
                             fmt::format("The window {} opens on {}", window.name, describeScope(window)),
                             window.owner, window.coming.front(), window.reason});
        }
    }
}

void addSettings(const State& state, HandoverItems& items) {
    for (const auto& [id, setting] : state.all<Setting>()) {
        const LimitKey key{setting.limitKind, setting.scope};
        if (const auto value = setting.value ? setting.value : setting.environment;
            value && existingScope(state, key.scope)) {
            const bool blocks = blocksEverything(key.limitKind, *value);
            items.push_back({.part = HandoverPart::NotDefault,
                             .text = fmt::format("{} is {}{}", capitalised(describe(key)), *value,
                                                 blocks ? ", which blocks all its builds" : ""),
                             .who = setting.value ? setting.setBy : "the scheduler's environment",
                             .at = setting.value ? setting.setAt : std::nullopt,
                             .why = setting.value ? setting.reason : "",
                             .limit = key,
                             .alarming = blocks});
        }
    }
    for (const auto& [id, backend] : state.all<Backend>()) {
        if (backend.watching && backend.configured) {
            items.push_back({HandoverPart::NotDefault,
                             fmt::format("Back end {} only watches, and deploys nothing", backend.name),
                             "headgate.toml"});
        }
    }
    std::vector<std::string> deaf;
    for (const auto& [id, site] : state.all<Site>()) {
        if (!site.pushes && !site.removed) {
            deaf.push_back(site.name);
        }
    }
    if (!deaf.empty()) {
        items.push_back({HandoverPart::NotDefault, "Pushes are turned off for " + listed(deaf)});
    }
}

/// Keeps the first items of each part, and counts the others.
HandoverItems shortened(HandoverItems all) {
    HandoverItems items;
    for (const HandoverPart part : allOf<HandoverPart>()) {
        const auto ofPart = std::ranges::equal_range(all, part, {}, &HandoverItem::part);
        std::ranges::move(ofPart | std::views::take(HandoverHistory::mostListed), std::back_inserter(items));
        if (const auto more = std::ssize(ofPart) - HandoverHistory::mostListed; more > 0) {
            items.push_back({part, part == HandoverPart::Changes || part == HandoverPart::Notes
                                       ? "And more: see the audit log"
                                       : fmt::format("And {} more", more)});
        }
    }
    return items;
}

} // namespace

std::string_view titleOf(HandoverPart part) {
    return spelled("Notes", "Troubles", "Under way", "Not the default", "Lapses or begins soon",
                   "What people changed")
        .at(static_cast<std::size_t>(part));
}

Handover Handover::of(const State& state, Time now, Duration span, const HandoverHistory& history) {
    HandoverItems items;
    for (const AuditEntry& note : history.notes) {
        items.push_back({HandoverPart::Notes, note.summary, whoOf(note), note.at});
    }
    addTroubles(state, now, now + span, items);
    addWorkUnderWay(state, now, items);
    addControls(state, now + span, items);
    addSettings(state, items);
    for (const AuditEntry& entry : history.changes) {
        if (entry.action != LeaveNote::action) {
            items.push_back({HandoverPart::Changes, entry.summary, whoOf(entry), entry.at, entry.reason});
        }
    }
    std::ranges::stable_sort(items, {}, [](const HandoverItem& item) {
        return std::tuple(item.part, !item.alarming,
                          item.part == HandoverPart::Lapsing ? item.at : std::nullopt);
    });
    return {now, span, shortened(std::move(items))};
}

std::string Handover::markdown(std::string_view installation) const {
    const auto minuteOf = [](Time time) {
        return formatTime(time).substr(0, 16).replace(10, 1, " ") + " UTC";
    };
    std::string text = fmt::format("# Hand-over of {}, {}\n\nIt looks {} back and ahead.\n",
                                   asMarkdownText(installation), minuteOf(at), describe(span));
    std::optional<HandoverPart> part;
    for (const HandoverItem& item : items) {
        if (std::exchange(part, item.part) != item.part) {
            text += fmt::format("\n## {}\n\n", titleOf(item.part));
        }
        std::vector<std::string> facts{asMarkdownText(item.who), item.at ? minuteOf(*item.at) : ""};
        std::erase(facts, "");
        text += fmt::format("- {}{}{}\n", asMarkdownText(item.text),
                            facts.empty() ? "" : fmt::format(" ({})", fmt::join(facts, ", ")),
                            item.why.empty() ? "" : ": " + asMarkdownText(item.why));
    }
    return items.empty()
               ? text + "\nNothing is wrong, all is at its default, and nobody has changed anything.\n"
               : text;
}

Result<Outcome> handle(const Context& context, const LeaveNote& command) {
    constexpr std::size_t mostBytes = 900;
    if (trimmed(command.text).empty() || command.text.size() > mostBytes) {
        return fail(Fault::Invalid, "Write a note of up to {} bytes.", mostBytes);
    }
    context.audit({.action = std::string(LeaveNote::action), .summary = plainLine(trimmed(command.text))});
    return Outcome{.summary = "Left a note in the hand-over"};
}

} // namespace headgate
