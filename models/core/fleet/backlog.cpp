#include "models/core/fleet/backlog.h"

#include "models/core/base/text.h"
#include "models/core/controls/controls.h"
#include "models/core/fleet/passes.h"
#include "models/core/fleet/redeploy.h"
#include "models/core/state/limits.h"

namespace headgate {

Result<Outcome> handle(const Context& context, const DrainBacklog& command) {
    const State& state = context.state();
    const auto scope = existingScope(state, command.scope);
    HEADGATE_TRY(scope);
    HEADGATE_TRY(checkReason(command.reason, "work off a backlog"));
    HEADGATE_TRY(checkSpan(command.span));
    if (scope->kind != ScopeKind::Site && scope->kind != ScopeKind::Gate) {
        return fail(Fault::Invalid, "A backlog is that of one site or one gate. Say which.");
    }
    if (command.perHour < 1 || command.perHour > 100'000) {
        return fail(Fault::Invalid, "Give from 1 to 100000 extra starts an hour.");
    }
    const int backlog = state.load(*scope).waiting() +
                        (*scope == Scope::gate(Gate::Redeploy) ? countDue(state, context.now()) : 0);
    if (backlog == 0) {
        return fail(Fault::Conflict, "There is no backlog on {}.", describe(*scope));
    }
    effect::Backlog drain{command.perHour};
    if (const Control* older = backlogDrainOf(state, *scope)) {
        drain.starts = older->get<effect::Backlog>().starts;
        endControl(context.draft, older->id);
    }
    const ControlId id =
        context.draft.put(newControl(context, std::move(drain), *scope, command.reason, command.span)).id;
    Outcome outcome =
        context.undoable({.action = "drain-backlog",
                          .scope = *scope,
                          .summary = fmt::format("Working off the backlog of {} at {} more an hour",
                                                 describe(*scope), command.perHour),
                          .reason = command.reason,
                          .control = id});
    outcome.notes.push_back(
        fmt::format("The backlog is {}. The global cap, the bulk share and pauses still hold.",
                    counted(static_cast<std::size_t>(backlog), "build")));
    return outcome;
}

void tendBacklogDrains(const Context& context) {
    const State& state = context.state();
    if (state.restoreHold()) {
        return;
    }
    for (const Control& drain : controlsWhere(
             state, [](const Control& control) { return control.kind() == ControlKind::Backlog; })) {
        const bool redeploys = drain.scope == Scope::gate(Gate::Redeploy);
        // Redeploys that wait for a person must not keep other apps' redeploys from being recorded.
        if (redeploys &&
            (state.load(drain.scope).waiting() == 0 ||
             (!drain.get<effect::Backlog>().exhaustedAt && countInLine(context.draft) == 0)) &&
            runPass(context, Pass::Redeploy).run->chosen.empty()) {
            context.draft.edit(
                drain.id, [&](Control& idle) { idle.get<effect::Backlog>().exhaustedAt = context.now(); });
        }
        if (state.load(drain.scope).waiting() == 0) {
            const int left = redeploys ? countDue(state, context.now()) : 0;
            endControl(context.draft, drain.id);
            context.audit(
                {.action = "drained",
                 .scope = drain.scope,
                 .summary =
                     left == 0
                         ? fmt::format("The backlog of {} has been worked off", describe(drain.scope))
                         : fmt::format(
                               "The drain of {} ended with {} still due, which are halted, paused or held",
                               describe(drain.scope), left)});
        }
    }
}

} // namespace headgate
