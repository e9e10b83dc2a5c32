#include "models/core/commands/control_records.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/state/limits.h"

namespace headgate {

std::string headlineOf(const Control& control) {
    const std::string scope = control.scope.kind == ScopeKind::All ? "All builds" : describe(control.scope);
    if (control.as<effect::Pause>()) {
        return scope + " paused";
    }
    if (const auto* drain = control.as<effect::Drain>()) {
        return fmt::format("{} {}", scope, drain->drainedAt ? "drained" : "draining");
    }
    if (const auto* limit = control.as<effect::Override>()) {
        return fmt::format("{} set to {}", describe(LimitKey{limit->limitKind, control.scope}), limit->value);
    }
    if (const auto* ramp = control.as<effect::Ramp>()) {
        return fmt::format("{} resumed at {} a minute", scope, ramp->perMinute);
    }
    if (const auto* backlog = control.as<effect::Backlog>()) {
        return fmt::format("{} given {} more starts an hour", scope, backlog->perHour);
    }
    if (const auto* window = control.as<effect::Window>()) {
        return fmt::format("window {} on {}{}", window->name, window->productionOnly ? "production of " : "",
                           describe(control.scope));
    }
    if (const auto* pin = control.as<effect::Pin>()) {
        return fmt::format("{} · {} pinned to {}", scope, pin->branch, shortCommit(pin->commit));
    }
    return nounFor(control);
}

Control newControl(const Context& context, Effect effect, const Scope& scope, std::string_view reason,
                   std::optional<Duration> span) {
    return {.effect = std::move(effect),
            .scope = scope,
            .owner = context.actor.name,
            .reason = plainLine(trimmed(reason)),
            .createdAt = context.now(),
            .expiresAt = span ? std::optional(context.now() + *span) : std::nullopt};
}

void endControl(Draft& draft, ControlId id) {
    const Control& ended = draft.edit(id, [&](Control& control) { control.endedAt = draft.now(); });
    if (ended.kind() == ControlKind::Cancel) {
        draft.unsettle(ended.scope);
    }
}

std::string nounFor(const Control& control) {
    if (control.kind() == ControlKind::Restore) {
        return "the hold after the restore";
    }
    if (const auto* window = control.as<effect::Window>()) {
        return "the window " + window->name;
    }
    if (const auto* pin = control.as<effect::Pin>()) {
        return fmt::format("the pin of {} · {}", control.scope.name, pin->branch);
    }
    if (const auto* halt = control.as<effect::Halt>()) {
        const std::string_view work = control.scope == Scope::gate(Gate::Redeploy)  ? "redeploys of"
                                      : control.scope == Scope::gate(Gate::Nightly) ? "nightlies on back end"
                                                                                    : "bulk pushes of";
        return fmt::format("the halt of the {} {}", work, halt->work);
    }
    if (const auto* hold = control.as<effect::Hold>()) {
        return fmt::format("the hold after rollout {} ({})", hold->rollout.value, hold->rolloutName);
    }
    if (control.sweeps()) {
        return fmt::format("the {} of waiting builds{}",
                           control.kind() == ControlKind::Cancel ? "cancellation" : "promotion",
                           control.scope.kind == ScopeKind::All ? "" : " of " + describe(control.scope));
    }
    return fmt::format("the {} of {}",
                       control.kind() == ControlKind::Backlog ? "backlog drain" : nameOf(control.kind()),
                       control.limitKind() ? describe(LimitKey{*control.limitKind(), control.scope})
                                           : describe(control.scope));
}

std::string describe(const Control& control, Time now) {
    std::string text =
        fmt::format("{} by {} {} ago", headlineOf(control), control.owner, describe(now - control.createdAt));
    if (control.kind() == ControlKind::Restore) {
        text = fmt::format("Held since a restore {} ago", describe(now - control.createdAt));
    } else if (control.kind() == ControlKind::Window) {
        text = fmt::format("{} by {}, until {} UTC", capitalised(headlineOf(control)), control.owner,
                           formatTime(control.expiresAt.value_or(now)).substr(0, 16).replace(10, 1, " "));
    } else if (control.sweeps()) {
        text =
            fmt::format("{}, {} of {} done", capitalised(text), control.sweep().done, control.sweep().total);
    } else if (control.scope.kind != ScopeKind::Site || control.kind() == ControlKind::Override) {
        text = capitalised(text);
    }
    if (control.expiresAt) {
        text += fmt::format(", {} left", describe(*control.expiresAt - now));
    }
    return control.reason.empty() ? text : fmt::format("{}: {}", text, control.reason);
}

} // namespace headgate
