#include "models/core/controls/controls.h"

#include "models/core/access/rights.h"
#include "models/core/base/text.h"
#include "models/core/controls/restores.h"
#include "models/core/controls/settings.h"
#include "models/core/environments/live.h"
#include "models/core/environments/needs.h"
#include "models/core/environments/pins.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/scheduling/release_constraints.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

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
    effect::Ramp ramp{startsAMinute};
    for (const Control* older : context.state().controlsOn(scope)) {
        if (older->as<effect::Ramp>()) {
            ramp.starts = older->get<effect::Ramp>().starts;
            endControl(context.draft, older->id);
        }
    }
    context.draft.put(newControl(context, std::move(ramp), scope, reason, std::nullopt));
}

/// Whether any build under a ramp could start once there is room. Builds that wait for a person, or for a
/// closed gate, would otherwise keep a ramp of many sites in force for good.
bool hasWorkLeft(const State& state, const Control& ramp, Time now) {
    if (ramp.scope.kind != ScopeKind::All && ramp.scope.kind != ScopeKind::Backend) {
        return state.load(ramp.scope).waiting() > 0;
    }
    const auto outlastsRamp = [&](const Constraint& constraint) {
        return constraint.about != ScopeKind::All && constraint.about != ramp.scope.kind &&
               (constraint.nature == Nature::Decision || constraint.code == ReasonCode::Gate);
    };
    const auto couldStart = [&](const SharedSet<QueuePosition>& line) {
        return !line.empty() && ramp.scope.covers(placementOf(state, state.at(line.begin()->id))) &&
               !firstBlocking(Subject::of(state, state.at(line.begin()->id), now), outlastsRamp);
    };
    return std::ranges::any_of(state.queues(), [&](const auto& entry) {
        return std::ranges::any_of(entry.second.lines(), couldStart);
    });
}

/// Lets go what a pin or a rollout's hold has kept back.
void liftEffectsOf(Draft& draft, const Control& ended) {
    if (const auto* pin = ended.as<effect::Pin>()) {
        unpark(draft, draft.state().siteNamed(ended.scope.name)->id, pin->branch);
    }
    if (ended.rollout() && draft.state().find(*ended.rollout())) {
        draft.edit(*ended.rollout(), [&](Rollout& rollout) {
            rollout.holding = rollout.active();
            if (rollout.state == RolloutState::Halted) {
                rollout.state = RolloutState::Cancelled;
                rollout.endedAt = draft.now();
            }
        });
    }
}

/// Says what is deployed once a pin or a rollout's hold has ended. Other controls get no words.
std::string whatFollows(const Context& context, const Control& ending) {
    const State& state = context.state();
    if (const auto* pin = ending.as<effect::Pin>()) {
        const Environment* environment =
            environmentOf(state, state.siteNamed(ending.scope.name)->id, pin->branch);
        return environment ? describeNextDeploy(state, *environment, context.now()) : "";
    }
    if (!ending.rollout()) {
        return "";
    }
    std::map<std::string, std::size_t> held;
    for (const auto& [site, queue] : state.queues()) {
        for (const RolloutTarget* target : targetsOf(state, site)) {
            const auto waiting = queue.waitingOn(target->branch, Action::Deploy);
            if (waiting && target->rollout == ending.rollout() &&
                couldCarryARelease(state, state.at(*waiting))) {
                ++held[describeCommit(state, site, state.at(*waiting).commit)];
            }
        }
    }
    std::vector<std::string> parts;
    parts.reserve(held.size());
    for (const auto& [commit, sites] : held) {
        parts.push_back(fmt::format("{} to {}", commit, counted(sites, "site")));
    }
    return (parts.empty() ? "" : fmt::format("This deploys {}. ", listed(parts))) +
           "Requests with no commit build each branch's head again, except where that is rejected.";
}

/// Ends controls of one scope.
Result<Outcome> end(const Context& context, const std::vector<Control>& controls, std::optional<int> ramp,
                    const std::string& reason, const std::string& alsoDone = {}) {
    constexpr std::size_t mostNotes = 10;
    const Control& first = controls.front();
    if (ramp && (!first.pauses() || *ramp < 1 || *ramp > 10'000)) {
        return fail(Fault::Invalid, "A ramp follows a pause, and allows 1 to 10000 starts a minute.");
    }
    Outcome outcome;
    outcome.summary = first.pauses() ? "Resumed " + describe(first.scope) : "Ended " + nounFor(first);
    outcome.summary += alsoDone.empty() ? "" : ", and " + alsoDone;
    if (ramp) {
        beginRamp(context, first.scope, *ramp, reason);
        outcome.summary += fmt::format(" at {} a minute", counted(static_cast<std::size_t>(*ramp), "start"));
    }
    for (const Control& control : controls) {
        if (std::string next = whatFollows(context, control); !next.empty()) {
            outcome.notes.push_back(std::move(next));
        }
        endControl(context.draft, control.id);
        liftEffectsOf(context.draft, control);
        if (control.limitKind()) {
            const LimitKey key{*control.limitKind(), control.scope};
            storeSetting(context, key, settingOf(context.state(), key).value, "ended its override");
        }
    }
    for (const Scope& scope : std::set{first.scope, Scope::all()}) {
        for (const Control* other : context.state().controlsOn(scope)) {
            if (first.pauses() && (other->pauses() || other->kind() == ControlKind::Window) &&
                outcome.notes.size() < mostNotes && (!context.actor.confined() || scope == first.scope)) {
                outcome.summary = "Ended " + nounFor(first);
                outcome.notes.push_back("Still in force: " + describe(*other, context.now()));
            }
        }
    }
    for (const Control& control : controls) {
        const AuditId entry = context.audit({.action = control.pauses() ? "resume" : "end",
                                             .scope = control.scope,
                                             .summary = outcome.summary,
                                             .reason = reason,
                                             .control = control.id});
        if (control.pauses() || control.limitKind()) {
            outcome.undoable.push_back(entry);
        }
    }
    return outcome;
}

} // namespace

Result<> checkRoomForControl(const Context& context, const Scope& scope, std::optional<LimitKind> limitKind) {
    constexpr int mostOfOneOwner = 20;
    constexpr int mostOfOneScope = 100;
    constexpr std::size_t mostInAll = 20'000;
    int own = 0;
    int all = 0;
    for (const Control* control : context.state().controlsOn(scope)) {
        all += control->limitKind() == limitKind ? 1 : 0;
        own += control->limitKind() == limitKind && control->owner == context.actor.name ? 1 : 0;
    }
    if (own >= mostOfOneOwner || all >= mostOfOneScope) {
        return fail(
            Fault::TooMany, "{} like this are in force on {} already, which is the most. End or extend one.",
            counted(static_cast<std::size_t>(own >= mostOfOneOwner ? own : all), "control"), describe(scope));
    }
    if (scope.kind == ScopeKind::Site && context.state().all<Control>().size() >= mostInAll) {
        return fail(Fault::TooMany,
                    "{} controls are in force, which is the most. End some, or act on all builds.",
                    mostInAll);
    }
    return {};
}

Result<Outcome> handle(const Context& context, const Pause& command) {
    const State& state = context.state();
    const auto scope = existingScope(state, command.scope);
    HEADGATE_TRY(scope);
    HEADGATE_TRY(checkReason(command.reason, command.drain ? "drain" : "pause"));
    HEADGATE_TRY(checkSpan(command.span));
    HEADGATE_TRY(checkRoomForControl(context, *scope, std::nullopt));
    const Control& pause =
        context.draft.put(newControl(context, command.drain ? Effect(effect::Drain{}) : effect::Pause{},
                                     *scope, command.reason, command.span));
    // Nothing starts once a pause is acknowledged, not even by an earlier Start now that has yet to happen.
    for (const BuildId forced : std::vector(state.forced().begin(), state.forced().end())) {
        if (scope->covers(placementOf(state, state.at(forced)))) {
            context.draft.edit(forced, [](Build& build) { build.forced = false; });
        }
    }

    Outcome outcome = context.undoable(
        {.action = std::string(nameOf(pause.kind())),
         .scope = *scope,
         .summary = fmt::format("{} {}{}", command.drain ? "Draining" : "Paused", describe(*scope),
                                command.span ? " for " + describe(*command.span) : ""),
         .reason = command.reason,
         .control = pause.id});
    outcome.notes.push_back(describeHeld(state.load(*scope)));
    return outcome;
}

std::string describeHeld(const Load& load) {
    return fmt::format("{} in progress will finish; {} waiting will be held.", load.inProgress,
                       load.waiting());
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
        const auto halts = controlsWhere(
            state, [&](const Control& c) { return c.kind() == ControlKind::Halt && c.scope == *scope; });
        if (halts.size() == 1) {
            return end(context, halts, command.ramp, command.reason);
        }
        if (!halts.empty()) {
            return fail(Fault::Conflict,
                        "{} has several halts. End each by its number, as headgate controls lists it.",
                        capitalised(describe(*scope)));
        }
        for (const Control* control : state.controlsOn(*scope)) {
            if (control->kind() == ControlKind::Ramp || control->kind() == ControlKind::Window) {
                return fail(Fault::Conflict, "There is no pause of {}, but a {}. To lift it, end control {}.",
                            describe(*scope), nameOf(control->kind()), control->id.value);
            }
        }
        if (const Control* hold = state.restoreHold()) {
            return fail(Fault::Conflict,
                        "There is no pause of {}. To lift the hold after the restore, end control {}.",
                        describe(*scope), hold->id.value);
        }
        for (const Control& other : controlsWhere(
                 state, [&](const Control& c) { return c.pauses() && !context.actor.confined(); })) {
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
    const Control ending = **control;
    if (ending.kind() != ControlKind::Restore && command.instances) {
        return fail(Fault::Invalid, "Only the hold after a restore has instances to choose about.");
    }
    if (ending.kind() == ControlKind::Cancel && ending.scope.kind == ScopeKind::Site) {
        HEADGATE_TRY(
            existingSite(context.state(), ending.scope.name)); // A removed site's builds must not start.
    }
    if (ending.kind() == ControlKind::Restore) {
        HEADGATE_TRY(checkTeardownsConfirmed(context.state(), command.tearDown));
    }
    const auto settled =
        ending.kind() == ControlKind::Restore ? settleRestoredInstances(context, command.instances) : "";
    HEADGATE_TRY(settled);
    return end(context, {ending}, command.ramp, command.reason, *settled);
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
        if (const auto* window = control.as<effect::Window>(); window && window->ramp) {
            beginRamp(context, control.scope, *window->ramp, "After " + nounFor(control));
        }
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
        return (control.kind() == ControlKind::Drain && !control.get<effect::Drain>().drainedAt &&
                state.load(control.scope).inProgress == 0 &&
                std::ranges::none_of(
                    state.republishing(),
                    [&](BuildId id) { return control.scope.covers(placementOf(state, state.at(id))); })) ||
               (control.kind() == ControlKind::Ramp && !isPaused(state, control.scope) &&
                !hasWorkLeft(state, control, context.now()));
    };
    for (const Control& control : controlsWhere(state, concluded)) {
        if (control.kind() == ControlKind::Drain) {
            context.draft.edit(control.id,
                               [&](Control& drain) { drain.get<effect::Drain>().drainedAt = context.now(); });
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

Result<> permit(const Context& context, const Pause& command) {
    return checkOwnScope(context, command.scope);
}

Result<> permit(const Context& context, const Resume& command) {
    if (command.scope != context.actor.confinedTo || !existingScope(context.state(), command.scope)) {
        HEADGATE_TRY(checkOwnScope(context, command.scope));
    }
    auto pauses = context.state().controlsOn(*existingScope(context.state(), command.scope));
    std::erase_if(pauses, [](const Control* control) { return !control->pauses(); });
    if (!pauses.empty() && std::ranges::count(pauses, context.actor.name, &Control::owner) == 0) {
        return checkOwnControl(context, pauses.front()->id);
    }
    return {};
}

Result<> permit(const Context& context, const EndControl& command) {
    return checkOwnControl(context, command.control);
}

Result<> permit(const Context& context, const ExtendControl& command) {
    return checkOwnControl(context, command.control);
}

Result<Outcome> handle(const Context& context, const Drain& command) {
    if (command.perHour) {
        return handle(context, DrainBacklog{command.scope, *command.perHour, command.reason, command.span});
    }
    return handle(context, Pause{command.scope, command.reason, command.span, true});
}

} // namespace headgate
