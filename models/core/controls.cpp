#include "models/core/controls.h"

#include "models/core/handlers.h"
#include "models/core/limits.h"
#include "models/core/reasons.h"
#include "models/core/settings.h"
#include "models/core/text.h"

namespace headgate {
namespace {

Result<const Control*> liveControl(const State& state, ControlId id) {
    const Control* control = state.find(id);
    if (!control || !control->live()) {
        return fail(Fault::NotFound, "Control {} is not in force: it has ended, or never was.", id.value);
    }
    return control;
}

void beginRamp(const Context& context, const Scope& scope, int startsAMinute, const std::string& reason) {
    Control ramp = newControl(context, ControlKind::Ramp, scope, reason, std::nullopt);
    ramp.value = startsAMinute;
    for (const Control* older : context.state().controlsOn(scope)) {
        if (older->kind == ControlKind::Ramp) {
            ramp.window = older->window;
            endControl(context.draft, older->id);
        }
    }
    context.draft.put(std::move(ramp));
}

/// A ramp of many sites must not outlast its backlog for the sake of builds that something else has shut in.
bool hasWorkLeft(const State& state, const Control& ramp, Time now) {
    if (ramp.scope.kind == ScopeKind::Site || ramp.scope.kind == ScopeKind::Gate) {
        return state.load(ramp.scope).waiting() > 0;
    }
    return std::ranges::any_of(state.lanes(), [&](const auto& entry) {
        const Site& site = state.at(entry.first);
        const Lane& lane = entry.second;
        const auto passes = [&](Gate gate) {
            return !lane.bulk(gate).empty() && !isPaused(state, Scope::gate(gate)) &&
                   budgetOf(state, gate, now).left() > 0;
        };
        return (ramp.scope.kind == ScopeKind::All || ramp.scope.name == site.backend) &&
               (!lane.queued().empty() || !lane.pending().empty() ||
                std::ranges::any_of(allOf<Gate>(), passes)) &&
               siteCap(state, site) > 0 && !isPaused(state, Scope::site(site.name));
    });
}

/// Ends controls of one scope.
Result<Outcome> end(const Context& context, const std::vector<Control>& controls, std::optional<int> ramp,
                    const std::string& reason) {
    const Control& first = controls.front();
    if (ramp && (!first.pauses() || *ramp < 1 || *ramp > 10'000)) {
        return fail(Fault::Invalid, "A ramp follows a pause, and allows 1 to 10000 starts a minute.");
    }
    Outcome outcome;
    outcome.summary = first.pauses() ? "Resumed " + describe(first.scope) : "Ended " + nounFor(first);
    if (ramp) {
        beginRamp(context, first.scope, *ramp, reason);
        outcome.summary += fmt::format(" at {} a minute", counted(static_cast<std::size_t>(*ramp), "start"));
    }
    for (const Control& control : controls) {
        endControl(context.draft, control.id);
        if (control.knob) {
            const LimitKey key{*control.knob, control.scope};
            storeSetting(context, key, settingOf(context.state(), key).value, "ended its override");
        }
    }
    for (const Scope& scope : std::set{first.scope, Scope::all()}) {
        for (const Control* other : context.state().controlsOn(scope)) {
            if (first.pauses() && other->pauses()) {
                outcome.summary = "Ended " + nounFor(first);
                outcome.notes.push_back("Still in force: " + describe(*other, context.now()));
            }
        }
    }
    for (const Control& control : controls) {
        outcome.undoable.push_back(context.audit({.action = control.pauses() ? "resume" : "end",
                                                  .scope = control.scope,
                                                  .summary = outcome.summary,
                                                  .reason = reason,
                                                  .control = control.id}));
    }
    return outcome;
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
    draft.edit(id, [&](Control& control) { control.endedAt = draft.now(); });
}

std::string nounFor(const Control& control) {
    return fmt::format(
        "the {} of {}", control.kind == ControlKind::Backlog ? "backlog drain" : nameOf(control.kind),
        control.knob ? describe(LimitKey{*control.knob, control.scope}) : describe(control.scope));
}

Result<Outcome> handle(const Context& context, const Pause& command) {
    const State& state = context.state();
    const auto scope = existingScope(state, command.scope);
    HEADGATE_TRY(scope);
    HEADGATE_TRY(checkReason(command.reason, command.drain ? "drain" : "pause"));
    HEADGATE_TRY(checkSpan(command.span));
    const ControlKind kind = command.drain ? ControlKind::Drain : ControlKind::Pause;
    const ControlId id =
        context.draft.put(newControl(context, kind, *scope, command.reason, command.span)).id;

    // Nothing starts once a pause is acknowledged, not even by an earlier Start now that has yet to happen.
    for (const BuildId forced : std::vector(state.forced().begin(), state.forced().end())) {
        if (std::ranges::count(scopesOf(state, state.at(forced)), *scope) > 0) {
            context.draft.edit(forced, [](Build& build) { build.forced = false; });
        }
    }

    Outcome outcome = context.undoable(
        {.action = std::string(nameOf(kind)),
         .scope = *scope,
         .summary = fmt::format("{} {}{}", command.drain ? "Draining" : "Paused", describe(*scope),
                                command.span ? " for " + describe(*command.span) : ""),
         .reason = command.reason,
         .control = id});
    const Load load = state.load(*scope);
    outcome.notes.push_back(
        fmt::format("{} in progress will finish; {} waiting will be held.", load.inProgress, load.waiting()));
    return outcome;
}

Result<Outcome> handle(const Context& context, const Resume& command) {
    const State& state = context.state();
    const auto scope = existingScope(state, command.scope);
    HEADGATE_TRY(scope);
    std::map<std::string, std::vector<Control>> byOwner;
    std::vector<std::string> descriptions;
    for (const Control* control : state.controlsOn(*scope)) {
        if (control->pauses()) {
            byOwner[control->owner].push_back(*control);
            descriptions.push_back(
                fmt::format("control {} ({})", control->id.value, describe(*control, context.now())));
        }
    }
    if (byOwner.empty()) {
        for (const Control* control : state.controlsOn(*scope)) {
            if (control->kind == ControlKind::Ramp) {
                return fail(Fault::Conflict,
                            "There is no pause of {}, but a ramp. To lift it, end control {}.",
                            describe(*scope), control->id.value);
            }
        }
        for (const Control& other : controlsWhere(state, std::mem_fn(&Control::pauses))) {
            descriptions.push_back(describe(other.scope));
        }
        return fail(Fault::Conflict, "There is no pause of {}.{}", describe(*scope),
                    descriptions.empty() ? "" : " Paused now: " + listed(descriptions) + ".");
    }
    const auto chosen = byOwner.size() == 1 ? byOwner.begin() : byOwner.find(context.actor.name);
    if (chosen == byOwner.end()) {
        return fail(Fault::Conflict, "Several people have paused {}. End each pause by its number: {}.",
                    describe(*scope), listed(descriptions));
    }
    return end(context, chosen->second, command.ramp, command.reason);
}

Result<Outcome> handle(const Context& context, const EndControl& command) {
    const auto control = liveControl(context.state(), command.control);
    HEADGATE_TRY(control);
    return end(context, {**control}, command.ramp, command.reason);
}

Result<Outcome> handle(const Context& context, const ExtendControl& command) {
    const auto control = liveControl(context.state(), command.control);
    HEADGATE_TRY(control);
    HEADGATE_TRY(checkSpan(command.span));
    if (!(*control)->expiresAt) {
        return fail(Fault::Conflict, "{} has no end to extend.", capitalised(nounFor(**control)));
    }
    const Control& extended =
        context.draft.edit(command.control, [&](Control& c) { *c.expiresAt += command.span; });
    return context.audited(
        {.action = "extend",
         .scope = extended.scope,
         .summary = fmt::format("Extended {} by {}; {} left", nounFor(extended), describe(command.span),
                                describe(*extended.expiresAt - context.now())),
         .reason = command.reason});
}

void lapseControls(const Context& context) {
    const auto expired = [&](const Control& control) {
        return control.expiresAt && *control.expiresAt <= context.now();
    };
    for (const Control& control : controlsWhere(context.state(), expired)) {
        endControl(context.draft, control.id);
        context.audit(
            {.action = "lapse",
             .scope = control.scope,
             .summary = fmt::format("{} by {} lapsed", capitalised(nounFor(control)), control.owner)});
    }
}

void concludeControls(const Context& context) {
    const State& state = context.state();
    const auto concluded = [&](const Control& control) {
        return (control.kind == ControlKind::Drain && !control.drainedAt &&
                state.load(control.scope).inProgress == 0) ||
               (control.kind == ControlKind::Ramp && !isPaused(state, control.scope) &&
                !hasWorkLeft(state, control, context.now()));
    };
    for (const Control& control : controlsWhere(state, concluded)) {
        if (control.kind == ControlKind::Drain) {
            context.draft.edit(control.id, [&](Control& drain) { drain.drainedAt = context.now(); });
            context.audit(
                {.action = "drained",
                 .scope = control.scope,
                 .summary = fmt::format("Drained {}: nothing is in progress", describe(control.scope))});
        } else {
            endControl(context.draft, control.id);
            context.audit(
                {.action = "lapse",
                 .scope = control.scope,
                 .summary = capitalised(nounFor(control)) + " ended: it has no more builds to let through"});
        }
    }
}

} // namespace headgate
