#include "models/core/insight/alerts.h"

#include "models/core/insight/diagnosis.h"

namespace headgate {
namespace {

void raise(const Context& context, Alert& alert, const std::string& text) {
    alert.raisedAt = context.now();
    alert.text = text;
    context.audit({.action = "alert", .summary = text});
}

void review(const Context& context, Alert alert, const Diagnosis* present) {
    const Time now = context.now();
    if (present) {
        alert.clearSince.reset();
        alert.cause = present->cause;
        if (alert.snoozedUntil && !alert.snoozed(now)) {
            alert.snoozedUntil.reset();
            alert.posted = false;
            raise(context, alert, present->text);
        } else if (!alert.raisedAt && !alert.snoozedUntil && now - alert.since >= raiseAfter) {
            raise(context, alert, present->text);
        }
    } else if (!alert.raisedAt) {
        alert.endedAt = now;
    } else if (!alert.clearSince) {
        alert.clearSince = now;
    } else if (now - *alert.clearSince >= clearAfter) {
        alert.endedAt = now;
        context.audit({.action = "alert-over", .summary = "Over: " + alert.text});
    }
    context.draft.update(std::move(alert));
}

} // namespace

void reviewAlerts(const Context& context) {
    std::vector<Diagnosis> unmatched = diagnose(context.state(), context.now());
    // With nothing to start, a stopped scheduler is no reason to wake anyone.
    std::erase_if(unmatched, [&](const Diagnosis& diagnosis) {
        return diagnosis.trouble == Trouble::NoScheduler && context.state().load() == Load{};
    });

    std::map<Trouble, std::size_t> open;
    const auto& alerts = context.state().all<Alert>();
    for (const auto& [id, alert] : Table<Alert>(alerts.begin(), alerts.end())) {
        const auto match = std::ranges::find_if(unmatched, [&](const Diagnosis& d) { return d.isOf(alert); });
        review(context, alert, match == unmatched.end() ? nullptr : &*match);
        open[alert.trouble] += alert.snoozed(context.now()) ? 0U : 1U;
        if (match != unmatched.end()) {
            unmatched.erase(match);
        }
    }
    for (const Diagnosis& diagnosis : unmatched) {
        if (open[diagnosis.trouble]++ < 2 * mostOfOneTrouble) {
            Alert alert{.trouble = diagnosis.trouble,
                        .subject = diagnosis.subject,
                        .since = context.now(),
                        .cause = diagnosis.cause};
            // These do not pass by themselves, so there is no reason to wait and see.
            if (diagnosis.trouble == Trouble::Failures || diagnosis.trouble == Trouble::Outage ||
                diagnosis.trouble == Trouble::Restored) {
                raise(context, alert, diagnosis.text);
            }
            context.draft.put(std::move(alert));
        }
    }
}

Result<Outcome> handle(const Context& context, const TakeAlert& command) {
    const Alert* alert = context.state().find(command.alert);
    if (!alert || !alert->raisedAt || alert->posted) {
        return fail(Fault::Conflict, "Another process has sent that alert.");
    }
    return Outcome{.summary =
                       context.draft.edit(command.alert, [](Alert& taken) { taken.posted = true; }).text};
}

} // namespace headgate
