#include "models/core/access/confinement.h"
#include "models/core/access/rights.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/scheduling/intake.h"

namespace headgate {

namespace {

/// Whether a waiting build will read whatever has changed by the time it starts.
bool willRebuild(const State& state, const Hook& hook) {
    const auto waiting = state.queue(hook.site).waitingOn(hook.branch, Action::Deploy);
    const Build* build = waiting ? &state.at(*waiting) : nullptr;
    return build && !build->gate() && !build->onlyPushed && !build->republishes() &&
           build->epoch == state.epoch() &&
           (build->rebuildFor || build->keepsLive ||
            !hasConditions(state, state.at(hook.site), hook.branch) ||
            liveCommitOf(state, hook.site, hook.branch).empty());
}

} // namespace

Result<Outcome> handle(const Context& context, const CreateHook& command) {
    constexpr int mostOfASite = 100;
    const auto site = existingSite(context.state(), command.site);
    HEADGATE_TRY(site);
    HEADGATE_TRY(checkBranch(command.branch));
    if (std::ranges::count_if(context.state().all<Hook>(), [&](const auto& entry) {
            return entry.second.site == (*site)->id && entry.second.live();
        }) >= mostOfASite) {
        return fail(Fault::TooMany, "{} has {} hooks, which is the limit. Revoke some.", (*site)->name,
                    mostOfASite);
    }
    const Hook& hook = context.draft.put(Hook{.site = (*site)->id,
                                              .branch = command.branch,
                                              .hash = command.hash,
                                              .createdBy = context.actor.name,
                                              .createdAt = context.now()});
    Outcome outcome = context.audited({.action = "hook-create",
                                       .scope = Scope::site((*site)->name),
                                       .summary = fmt::format("Created hook {}, which rebuilds {} · {}",
                                                              hook.id.value, (*site)->name, hook.branch)});
    outcome.site = hook.site;
    outcome.hook = hook;
    return outcome;
}

Result<Outcome> handle(const Context& context, const RevokeHook& command) {
    HEADGATE_TRY(permit(context, command));
    const Hook& hook =
        context.draft.edit(command.hook, [&](Hook& revoked) { revoked.revokedAt = context.now(); });
    const std::string& site = context.state().at(hook.site).name;
    return context.audited(
        {.action = "hook-revoke",
         .scope = Scope::site(site),
         .summary = fmt::format("Revoked hook {} of {} · {}", hook.id.value, site, hook.branch),
         .reason = command.reason});
}

Result<Outcome> handle(const Context& context, const CallHook& command) {
    const State& state = context.state();
    const Hook* hook = state.find(command.hook);
    if (!hook || !hook->live() || hook->hash != command.hash) {
        return fail(Fault::NotFound, "This hook is not known, or has been revoked.");
    }
    // A hook may be called without end, so a call that changes nothing is not recorded.
    const auto build =
        willRebuild(state, *hook)
            ? *state.queue(hook->site).waitingOn(hook->branch, Action::Deploy)
            : intake(context, {.site = hook->site, .branch = hook->branch, .source = Source::Hook});
    HEADGATE_TRY(build);
    return Outcome{.summary = fmt::format("{} rebuilds it", label(*build)), .builds = {*build}};
}

Result<> permit(const Context& context, const CreateHook& command) {
    return checkOwnScope(context, Scope::site(command.site));
}

Result<> permit(const Context& context, const RevokeHook& command) {
    const Hook* hook = context.state().find(command.hook);
    if (!hook || !hook->live() || !isWithin(context.state(), context.actor.confinedTo, hook->site)) {
        return fail(Fault::NotFound, "There is no hook {}.", command.hook.value);
    }
    return {};
}

} // namespace headgate
