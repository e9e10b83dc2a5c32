#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/controls/controls.h"
#include "models/core/controls/settings.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

Result<Outcome> restoreSetting(const Context& context, const AuditEntry& entry, const std::string& reason) {
    const LimitKey key{*entry.limitKind, entry.scope};
    if (const Setting setting = settingOf(context.state(), key); setting.value != entry.value) {
        return fail(Fault::Conflict, "Not undone: {} has changed since; {}.", describe(key),
                    setting.lastChange);
    }
    return handle(context, SetLimit{.key = key, .value = entry.previous, .reason = reason});
}

Result<Outcome> restoreControl(const Context& context, const Control& ended, const std::string& reason) {
    std::optional<Duration> left;
    if (ended.expiresAt) {
        left = *ended.expiresAt - context.now();
        if (*left < 1s) {
            return fail(Fault::Conflict, "Not undone: {} would have lapsed by now.", nounFor(ended));
        }
    }
    const std::string because = ended.reason.empty() ? reason : ended.reason;
    if (ended.pauses()) {
        for (const Control* other : context.state().controlsOn(ended.scope)) {
            if (other->pauses() && other->createdAt >= *ended.endedAt && other->reason == because) {
                return fail(Fault::Conflict, "Not undone: {} is in force again already.", nounFor(ended));
            }
        }
        return handle(context, Pause{ended.scope, because, left, ended.kind() == ControlKind::Drain});
    }
    if (!ended.limitKind()) {
        return fail(Fault::Invalid, "The end of {} cannot be undone. Start it again instead.",
                    nounFor(ended));
    }
    const LimitKey key{*ended.limitKind(), ended.scope};
    if (const Control* other = overrideOf(context.state(), key); other && other->id > ended.id) {
        return fail(Fault::Conflict, "Not undone: {} has a newer override.", describe(key));
    }
    return handle(context, SetLimit{key, ended.get<effect::Override>().value, left, because});
}

Result<Outcome> reverse(const Context& context, const AuditEntry& entry, const std::string& reason) {
    if (entry.limitKind) {
        return restoreSetting(context, entry, reason);
    }
    if (!entry.control) {
        return fail(Fault::Invalid, "Entry {} cannot be undone: only settings, overrides and pauses can.",
                    entry.id.value);
    }
    if (entry.action == "resume" || entry.action == "end") {
        const auto ended = context.history.controls.find(*entry.control);
        return ended == context.history.controls.end()
                   ? fail(Fault::Conflict,
                          "Not undone: that control ended too long ago. Start it again instead.")
                   : restoreControl(context, ended->second, reason);
    }
    const Control* control = context.state().find(*entry.control);
    if (!control || !control->live()) {
        return fail(Fault::Conflict, "Not undone: it has ended already.");
    }
    return handle(context, EndControl{.control = control->id, .reason = reason});
}

} // namespace

Result<Outcome> handle(const Context& context, const Undo& command) {
    const auto found = context.history.entries.find(command.entry);
    if (found == context.history.entries.end()) {
        return fail(Fault::NotFound, "There is no audit entry {}.", command.entry.value);
    }
    const std::string_view separator = command.reason.empty() ? "" : ": ";
    auto outcome =
        reverse(context, found->second,
                fmt::format("Undo of entry {}{}{}", command.entry.value, separator, command.reason));
    if (outcome) {
        outcome->summary = "Undone. " + outcome->summary;
    }
    return outcome;
}

void want(HistoryRequest& request, const State& /*state*/, const Undo& command) {
    request.entries.push_back(command.entry);
}

} // namespace headgate
