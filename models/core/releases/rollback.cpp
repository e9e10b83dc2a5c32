#include "models/core/access/rights.h"
#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/environments/pins.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/results.h"
#include "models/core/environments/wanted.h"
#include "models/core/releases/rollback_target.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/scheduling/sweeps.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

Result<std::string> commitOfBuild(const Context& context, const Site& site, const Rollback& command) {
    // A deployment outlasts the row of its build.
    if (const Environment* environment = environmentOf(context.state(), site.id, command.branch)) {
        const auto found = std::ranges::find(environment->deployments, *command.to, &Deployment::build);
        if (found != environment->deployments.end() && !found->commit.empty()) {
            return found->commit.str();
        }
    }
    const Build* build = context.findBuild(*command.to);
    const std::string name = label(*command.to);
    if (!build) {
        return fail(Fault::NotFound, "There is no build {}.", name);
    }
    if (build->site != site.id || build->branch != command.branch || !traitsOf(build->action).deploys) {
        return fail(Fault::Invalid, "{} is not a deploy of {} · {}.", name, site.name, command.branch);
    }
    if (build->state != BuildState::Success) {
        return fail(Fault::Conflict, "{} never succeeded: it is {}. Choose a build that did.", name,
                    nameOf(build->state));
    }
    if (deployedCommitOf(*build).empty()) {
        return fail(Fault::Conflict,
                    "The commit that {} deployed is not known. Choose another build, or request a commit by "
                    "its hash.",
                    name);
    }
    return deployedCommitOf(*build);
}

/// Stops what runs, and parks a commit that waits.
void clearBranch(const Context& context, SiteId site, const Rollback& command, bool wasPinned,
                 std::vector<std::string>& notes) {
    const State& state = context.state();
    const auto deploying = state.queue(site).deployingOn(command.branch);
    for (const BuildId id : std::vector(deploying.begin(), deploying.end())) {
        const bool wasCancelled = state.at(id).stop == Stop::Cancel;
        // A publish step that has begun is not cut short.
        if (state.at(id).source != Source::External && state.at(id).publishing != Publishing::Granted &&
            handle(context, Cancel{{id}, "The branch is being rolled back."})) {
            context.draft.edit(
                id, [&](Build& stopped) { stopped.displaced = stopped.displaced || !wasCancelled; });
            notes.push_back(fmt::format("Stopping {}.", label(id)));
        }
    }
    if (const auto parked = makeWayForRollback(context.draft, site, command.branch, wasPinned)) {
        if (const Environment& environment = *environmentOf(state, site, command.branch);
            environment.fate == Fate::Owed && serves(environment, state.at(*parked))) {
            notes.push_back(fmt::format("{} waits until the pin ends.", label(*parked)));
        }
    }
}

} // namespace

Result<Outcome> handle(const Context& context, const Rollback& command) {
    const State& state = context.state();
    const auto found = existingSite(state, command.site);
    HEADGATE_TRY(found);
    const Site& site = **found;
    const auto commit = command.to ? commitOfBuild(context, site, command)
                                   : defaultRollbackTarget(state, site, command.branch);
    HEADGATE_TRY(commit);
    HEADGATE_TRY(checkReason(command.reason, "roll back"));

    std::vector<std::string> notes;
    const Control* older = pinOf(state, site, command.branch);
    noteGoingBack(context.draft, keepEnvironment(context.draft, site.id, command.branch).id, *commit);
    clearBranch(context, site.id, command, older != nullptr, notes);
    if (older) {
        endControl(context.draft, older->id);
    }
    const ControlId control = context.draft
                                  .put(newControl(context, effect::Pin{command.branch, *commit},
                                                  Scope::site(site.name), command.reason, std::nullopt))
                                  .id;
    const auto build = intake(context, {.site = site.id,
                                        .branch = command.branch,
                                        .commit = *commit,
                                        .source = Source::Rollback,
                                        .pastLimit = true});
    HEADGATE_TRY(build);
    moveToFront(context.draft, *build, context.now(), context.actor.confined());
    // Of several kept deploys of the commit, the build that was named is meant.
    for (const KeptDeploy& kept : environmentOf(state, site.id, command.branch)->kept) {
        if (kept.build() == command.to && state.at(*build).republishes()) {
            context.draft.edit(*build, [&](Build& exact) {
                exact.keptKey = kept.key;
                exact.inputs = kept.inputs;
            });
        }
    }
    if (state.at(*build).republishes()) {
        notes.emplace_back("That deploy is kept, so it is published without a build.");
    }

    for (const Reason& reason : reasonsFor(state, state.at(*build), context.now())) {
        if (traitsOf(reason.code).pause && !context.actor.confined()) {
            notes.push_back(
                fmt::format("It is held: {}. Start now overrules that: headgate promote {} --now --reason R",
                            reason.text, build->value));
            break;
        }
    }
    notes.push_back(fmt::format("Pushes wait until the pin, control {}, is ended.", control.value));
    const std::string live = liveCommitOf(state, site.id, command.branch);
    const std::string what =
        isSameCommit(live, *commit)
            ? fmt::format("Deploying the live commit, {}, to {} · {} again",
                          describeCommit(state, site.id, live), site.name, command.branch)
            : fmt::format("Rolling {} · {} back from {} to {}", site.name, command.branch,
                          describeCommit(state, site.id, live, "an unknown commit"),
                          describeCommit(state, site.id, *commit));
    Outcome outcome =
        context.audited({.action = "rollback",
                         .scope = Scope::site(site.name),
                         .summary = fmt::format("{} with {}, and pinned it", what, label(*build)),
                         .reason = command.reason,
                         .control = control});
    outcome.notes = std::move(notes);
    outcome.builds = {*build};
    return outcome;
}

void want(HistoryRequest& request, const State& /*state*/, const Rollback& command) {
    if (command.to) {
        request.builds.push_back(*command.to);
    }
}

Result<> permit(const Context& context, const Rollback& command) {
    HEADGATE_TRY(checkOwnScope(context, Scope::site(command.site)));
    HEADGATE_TRY(command.to ? checkOwnBuilds(context, {*command.to}, {}) : Result<>());
    const Control* pin = pinOf(context.state(), *context.state().siteNamed(command.site), command.branch);
    return pin ? checkOwnControl(context, pin->id) : Result<>();
}

} // namespace headgate
