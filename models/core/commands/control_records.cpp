#include "models/core/commands/control_records.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/state/limits.h"

namespace headgate {

namespace {

std::string headlineOf(const Control& control) {
    const std::string scope = control.scope.kind == ScopeKind::All ? "All builds" : describe(control.scope);
    switch (control.kind) {
    case ControlKind::Drain:
        return fmt::format("{} {}", scope, control.drainedAt ? "drained" : "draining");
    case ControlKind::Override:
        return fmt::format("{} set to {}", describe(LimitKey{*control.limitKind, control.scope}),
                           control.value);
    case ControlKind::Ramp:
        return fmt::format("{} resumed at {} a minute", scope, control.value);
    case ControlKind::Backlog:
        return fmt::format("{} given {} more starts an hour", scope, control.value);
    case ControlKind::Restore:
    case ControlKind::Cancel:
    case ControlKind::Promote:
    case ControlKind::Halt:
    case ControlKind::Hold:
        return nounFor(control);
    case ControlKind::Window:
        return fmt::format("window {} on {}{}", control.subject,
                           control.productionOnly ? "production of " : "", describe(control.scope));
    case ControlKind::Pin:
        return fmt::format("{} · {} pinned to {}", scope, control.subject, shortCommit(control.commit));
    case ControlKind::Pause:
        break;
    }
    return scope + " paused";
}

} // namespace

Control newControl(const Context& context, ControlKind kind, const Scope& scope, std::string_view reason,
                   std::optional<Duration> span) {
    return {.kind = kind,
            .scope = scope,
            .owner = context.actor.name,
            .reason = plainLine(trimmed(reason)),
            .createdAt = context.now(),
            .expiresAt = span ? std::optional(context.now() + *span) : std::nullopt};
}

void endControl(Draft& draft, ControlId id) {
    const Control& ended = draft.edit(id, [&](Control& control) { control.endedAt = draft.now(); });
    if (ended.kind == ControlKind::Cancel) {
        draft.unsettle(ended.scope);
    }
}

std::string nounFor(const Control& control) {
    if (control.kind == ControlKind::Restore) {
        return "the hold after the restore";
    }
    if (control.kind == ControlKind::Window) {
        return "the window " + control.subject;
    }
    if (control.kind == ControlKind::Pin) {
        return fmt::format("the pin of {} · {}", control.scope.name, control.subject);
    }
    if (control.kind == ControlKind::Halt) {
        const std::string_view work = control.scope == Scope::gate(Gate::Redeploy)  ? "redeploys of"
                                      : control.scope == Scope::gate(Gate::Nightly) ? "nightlies on back end"
                                                                                    : "bulk pushes of";
        return fmt::format("the halt of the {} {}", work, control.subject);
    }
    if (control.kind == ControlKind::Hold) {
        return fmt::format("the hold after rollout {} ({})", control.rollout.value_or(RolloutId{}).value,
                           control.subject);
    }
    if (control.sweeps()) {
        return fmt::format("the {} of waiting builds{}",
                           control.kind == ControlKind::Cancel ? "cancellation" : "promotion",
                           control.scope.kind == ScopeKind::All ? "" : " of " + describe(control.scope));
    }
    return fmt::format(
        "the {} of {}", control.kind == ControlKind::Backlog ? "backlog drain" : nameOf(control.kind),
        control.limitKind ? describe(LimitKey{*control.limitKind, control.scope}) : describe(control.scope));
}

std::string describe(const Control& control, Time now) {
    std::string text =
        fmt::format("{} by {} {} ago", headlineOf(control), control.owner, describe(now - control.createdAt));
    if (control.kind == ControlKind::Restore) {
        text = fmt::format("Held since a restore {} ago", describe(now - control.createdAt));
    } else if (control.kind == ControlKind::Window) {
        text = fmt::format("{} by {}, until {} UTC", capitalised(headlineOf(control)), control.owner,
                           formatTime(control.expiresAt.value_or(now)).substr(0, 16).replace(10, 1, " "));
    } else if (control.sweeps()) {
        text = fmt::format("{}, {} of {} done", capitalised(text), control.sweep.done, control.sweep.total);
    } else if (control.scope.kind != ScopeKind::Site || control.kind == ControlKind::Override) {
        text = capitalised(text);
    }
    if (control.expiresAt) {
        text += fmt::format(", {} left", describe(*control.expiresAt - now));
    }
    return control.reason.empty() ? text : fmt::format("{}: {}", text, control.reason);
}

} // namespace headgate
