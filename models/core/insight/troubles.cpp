#include "models/core/insight/troubles.h"

#include "models/core/base/log_line.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/commands/incident_commands.h"

namespace headgate {

namespace {

Result<const Alert*> existingTrouble(const State& state, Id<Alert> id) {
    const Alert* alert = state.find(id);
    if (!alert || !alert->live()) {
        return fail(Fault::NotFound, "There is no trouble {}: it is over, or never was.", id.value);
    }
    return alert;
}

std::string nounFor(const Alert& alert) {
    std::string text = alert.text;
    removeLogLine(text); // Everybody may read the audit log.
    return fmt::format("trouble {} ({})", alert.id.value, plainLine(text, 60));
}

std::string describeCare(const Alert& alert, Time now) {
    std::vector<std::string> parts;
    if (!alert.takenBy.empty()) {
        parts.push_back("Taken by " + alert.takenBy);
    }
    if (alert.snoozed(now)) {
        parts.push_back(fmt::format("Snoozed by {}, {} left: {}", alert.snoozedBy,
                                    describe(*alert.snoozedUntil - now), alert.snoozeReason));
    }
    return fmt::format("{}", fmt::join(parts, ". "));
}

} // namespace

std::vector<TroubleView> troublesOf(const State& state, Time now) {
    std::vector<TroubleView> views;
    for (Diagnosis& diagnosis : diagnose(state, now)) {
        const Alert* alert = alertOf(state, diagnosis);
        views.push_back({std::move(diagnosis), alert ? std::optional(*alert) : std::nullopt,
                         alert && alert->snoozed(now), alert ? describeCare(*alert, now) : ""});
    }
    std::ranges::stable_sort(views, {}, &TroubleView::snoozed);
    return views;
}

Result<Outcome> handle(const Context& context, const SnoozeTrouble& command) {
    constexpr Duration longest = std::chrono::days(30);
    const auto alert = existingTrouble(context.state(), command.trouble);
    HEADGATE_TRY(alert);
    HEADGATE_TRY(checkReason(command.reason, "snooze a trouble"));
    if (command.span > longest) {
        return fail(Fault::Invalid, "A trouble can be snoozed for {} at most.", describe(longest));
    }
    if (command.span == 0s && !(*alert)->snoozed(context.now())) {
        return fail(Fault::Conflict, "{} is not snoozed.", capitalised(nounFor(**alert)));
    }
    const Alert& snoozed = context.draft.edit(command.trouble, [&](Alert& quiet) {
        quiet.snoozedUntil = context.now() + command.span;
        quiet.snoozedBy = context.actor.name;
        quiet.snoozeReason = plainLine(trimmed(command.reason));
    });
    return context.audited({.action = "snooze",
                            .summary = command.span == 0s ? "Ended the snooze of " + nounFor(snoozed)
                                                          : fmt::format("Snoozed {} for {}", nounFor(snoozed),
                                                                        describe(command.span)),
                            .reason = command.reason});
}

Result<Outcome> handle(const Context& context, const TakeTrouble& command) {
    const auto alert = existingTrouble(context.state(), command.trouble);
    HEADGATE_TRY(alert);
    const std::string before = (*alert)->takenBy;
    const Alert& taken = context.draft.edit(
        command.trouble, [&](Alert& owned) { owned.takenBy = command.giveUp ? "" : context.actor.name; });
    return context.audited(
        {.action = "take",
         .summary = fmt::format(
             "{} {}{}", command.giveUp ? "Gave up" : "Took", nounFor(taken),
             before.empty() || before == context.actor.name ? "" : ", which " + before + " had")});
}

} // namespace headgate
