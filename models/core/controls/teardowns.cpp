#include "models/core/controls/teardowns.h"

#include "models/core/access/rights.h"
#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/environments/wanted.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

void markUnwanted(Draft& draft, const Environment& environment, Fate fate, const std::string& why) {
    draft.edit(environment.id, [&](Environment& unwanted) {
        wishFor(unwanted, {.action = Action::Teardown, .order = draft.state().nextId<Request>().value});
        unwanted.fate = fate;
    });
    cancelWaitingDeploys(draft, environment.site, environment.name, why);
}

bool hasBuildsInProgress(const State& state, const Environment& environment) {
    return !state.queue(environment.site).deployingOn(environment.name).empty();
}

} // namespace

void stopDeploys(const Context& context, SiteId site, const std::string& branch, const std::string& why) {
    for (const Build* build : unfinishedOn(context.state(), site, branch)) {
        if (build->inProgress() && build->action == Action::Deploy && build->source != Source::External) {
            (void)handle(context, Cancel{{build->id}, why});
        }
    }
}

Result<std::optional<BuildId>> wantGone(const Context& context, const Environment& environment, Source source,
                                        const std::string& why) {
    if (!environment.touched && !hasBuildsInProgress(context.state(), environment)) {
        markUnwanted(context.draft, environment, Fate::Owed, why);
        noteGone(context.draft, environment.id);
        return std::nullopt;
    }
    stopDeploys(context, environment.site, environment.name, why);
    const auto build = intake(
        context,
        {.site = environment.site, .branch = environment.name, .action = Action::Teardown, .source = source});
    HEADGATE_TRY(build);
    return *build;
}

void leaveOver(Draft& draft, const Environment& preview) {
    markUnwanted(draft, preview, Fate::Leftover, "Its pull request was closed.");
    if (!preview.touched && !hasBuildsInProgress(draft.state(), preview)) {
        noteGone(draft, preview.id);
    }
}

Result<Outcome> handle(const Context& context, const TearDown& command) {
    const State& state = context.state();
    const auto found = existingSite(state, command.site);
    HEADGATE_TRY(found);
    const Site& site = **found;
    const std::string name = fmt::format("{} · {}", site.name, plainLine(command.branch));
    const Environment* known = environmentOf(state, site.id, command.branch);
    if (known ? known->gone() : unfinishedOn(state, site.id, command.branch).empty()) {
        return fail(Fault::NotFound, "There is no environment {}. headgate environments lists them.", name);
    }
    if (isProtectedBranch(state, site, command.branch)) {
        return fail(Fault::Conflict, "{} is a production or standby branch, which is never torn down.", name);
    }
    HEADGATE_TRY(checkReason(command.reason, "tear an environment down"));
    const Environment& environment = keepEnvironment(context.draft, site.id, command.branch);
    std::optional<BuildId> teardown;
    if (!command.done) {
        // Whoever names an environment wants it gone, also if someone else put it up.
        context.draft.edit(environment.id, [](Environment& named) { named.touched = true; });
        const auto requested = wantGone(context, environment, Source::Manual, command.reason);
        HEADGATE_TRY(requested);
        teardown = *requested;
    } else if (hasBuildsInProgress(state, environment)) {
        return fail(Fault::Conflict, "{} has a build in progress. Let that end first.", name);
    } else {
        if (const auto waiting = state.queue(site.id).waitingOn(command.branch, Action::Teardown)) {
            finish(context.draft, *waiting, BuildState::Cancelled, "It was destroyed by other means.");
        }
        markUnwanted(context.draft, environment, Fate::Owed, "Its environment is gone.");
        noteGone(context.draft, environment.id);
    }
    Outcome outcome =
        context.audited({.action = "teardown",
                         .scope = Scope::site(site.name),
                         .summary = teardown ? fmt::format("Tearing {} down with {}", name, label(*teardown))
                                             : fmt::format("Recorded that {} is gone", name),
                         .reason = command.reason});
    if (teardown) {
        outcome.builds = {*teardown};
    }
    return outcome;
}

Result<> permit(const Context& context, const TearDown& command) {
    HEADGATE_TRY(checkOwnScope(context, Scope::site(command.site)));
    const Control* pin = pinOf(context.state(), *context.state().siteNamed(command.site), command.branch);
    return pin ? checkOwnControl(context, pin->id) : Result<>();
}

} // namespace headgate
