#include "models/core/access/rights.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/commands/selection.h"
#include "models/core/controls/restores.h"
#include "models/core/environments/live.h"
#include "models/core/environments/pins.h"
#include "models/core/environments/wanted.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/overlap.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/scheduling/sweeps.h"

#include <fmt/format.h>

#include <ranges>

namespace headgate {
namespace {

struct Verb {
    std::string_view action;
    std::string_view pastTense;
    std::string_view ending;
    const std::string& reason;
};

tl::unexpected<Error> movedOn(const Build& build) {
    if (build.inProgress()) {
        return fail(Fault::Conflict, "{} is already in progress.", label(build.id));
    }
    return fail(Fault::Conflict, "{} had already ended ({}).", label(build.id), nameOf(build.state));
}

/// Applies `act` to each selected build that it still fits, and names the others. `act` returns the build
/// that results, and may add notes. With no build fit, the whole command is refused.
template <class Act>
Result<Outcome> forSelection(const Context& context, const Verb& verb, const std::vector<BuildId>& builds,
                             Act act) {
    Outcome outcome;
    std::vector<std::string> done;
    std::set<SiteId> sites;
    Error refusal{Fault::Invalid, "No build was chosen."};
    for (const BuildId id : builds) {
        const Build* build = context.findBuild(id);
        const Result<BuildId> result =
            build ? act(*build, outcome.notes) : fail(Fault::NotFound, "There is no build {}.", label(id));
        if (result) {
            outcome.builds.push_back(*result);
            done.push_back(label(id));
            sites.insert(build->site);
        } else {
            refusal = result.error();
            outcome.notes.push_back(refusal.message);
        }
    }
    if (done.empty()) {
        return outcome.notes.size() > 1 ? fail(refusal.fault, "Nothing changed. {}", listed(outcome.notes))
                                        : fail(refusal);
    }
    outcome.summary = fmt::format("{} {}{}", verb.pastTense, listed(done), verb.ending);
    context.audit(
        {.action = std::string(verb.action),
         .scope = sites.size() == 1 ? Scope::site(context.state().at(*sites.begin()).name) : Scope::all(),
         .summary = outcome.summary,
         .reason = verb.reason});
    return outcome;
}

/// The builds that a command names or whose criteria they meet, in the order of their ids.
template <class Kind>
Result<std::vector<BuildId>> chosenBy(const Context& context, const Kind& command) {
    if (command.criteria.given() && !command.builds.empty()) {
        return fail(Fault::Invalid, "Give either the ids of builds, or a site, team, state or source.");
    }
    std::vector<BuildId> chosen = command.builds;
    if (command.criteria.given()) {
        const State& state = context.state();
        const auto filter = BuildFilter::of(state, command.criteria, usualTargetsOf<Kind>);
        HEADGATE_TRY(filter);
        for (const auto& [id, build] : context.history.builds | std::views::reverse) {
            if (!build.live() && chosen.size() < mostAtOnce && filter->matches(state, build)) {
                chosen.push_back(id);
            }
        }
        visitUnfinished(state, *filter, {}, [&](const Build& build) {
            chosen.push_back(build.id);
            return true;
        });
        std::ranges::reverse(chosen);
    }
    if (!std::ranges::is_sorted(chosen)) {
        std::ranges::sort(chosen);
    }
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    return chosen;
}

template <class Kind>
void wantChosen(HistoryRequest& request, const State& state, const Kind& command) {
    std::ranges::copy_if(command.builds, std::back_inserter(request.builds),
                         [&](BuildId id) { return !state.find(id); });
    if (const auto filter = BuildFilter::of(state, command.criteria, usualTargetsOf<Kind>);
        command.criteria.given() && filter && filter->mayMatchFinished()) {
        request.filters.push_back(*filter);
    }
}

/// Chooses at most `most` builds, for a command that cannot be worked off in slices.
template <class Kind>
Result<std::vector<BuildId>> fewChosenBy(const Context& context, const Kind& command, std::size_t most) {
    auto chosen = chosenBy(context, command);
    if (chosen && chosen->size() > most) {
        return fail(Fault::Invalid, "That is {} builds, and this takes at most {} at once. Choose fewer.",
                    chosen->size(), most);
    }
    return chosen;
}

/// Acts on the chosen builds at once. Where many of them wait, a sweep takes those instead.
template <class Kind, class Act>
Result<Outcome> actOrSweep(const Context& context, const Kind& command, ControlKind kind, Verb verb,
                           Act act) {
    const State& state = context.state();
    auto chosen = chosenBy(context, command);
    HEADGATE_TRY(chosen);
    std::vector<BuildId> waiting;
    if (chosen->size() > mostAtOnce) {
        std::erase_if(*chosen, [&](BuildId id) {
            const Build* build = state.find(id);
            if (build && build->waiting() && !cancellationOf(state, *build)) {
                waiting.push_back(id);
            }
            return !build || !build->inProgress();
        });
    }
    if (waiting.size() <= mostAtOnce) {
        chosen->insert(chosen->end(), waiting.begin(), waiting.end());
        return forSelection(context, verb, *chosen, act);
    }
    Outcome outcome =
        chosen->empty() ? Outcome{} : forSelection(context, verb, *chosen, act).value_or(Outcome{});
    const auto filter = BuildFilter::of(state, command.criteria, usualTargetsOf<Kind>);
    outcome.sweep =
        beginSweep(context, kind, waiting, command.criteria.given() ? &*filter : nullptr, command.reason);
    outcome.summary =
        fmt::format("{} {}{}", verb.pastTense, counted(waiting.size(), "waiting build"), verb.ending);
    context.audit({.action = std::string(verb.action),
                   .scope = state.at(*outcome.sweep).scope,
                   .summary = outcome.summary,
                   .reason = command.reason});
    return outcome;
}

/// Says why building this commit again could publish it over a newer one, if it could.
std::optional<std::string> supersession(const Context& context, const Build& failed,
                                        const std::vector<BuildId>& justSucceeded) {
    const State& state = context.state();
    const SiteQueue& queue = state.queue(failed.site);
    if (!isStillWanted(state, failed)) {
        return failed.action == Action::Teardown ? "a deploy is wanted again"
               : environmentOf(state, failed.site, failed.branch)->wish == Wish::Gone
                   ? "the environment is wanted gone"
                   : "its commit is rejected";
    }
    for (const Action action : {Action::Deploy, Action::Teardown}) {
        // The retry of an older commit gives way to that of a newer one.
        if (const auto waiting = queue.waitingOn(failed.branch, action);
            waiting && (!state.at(*waiting).retryOf || state.at(*waiting).order >= failed.order)) {
            return label(*waiting) + " is already waiting";
        }
    }
    const Control* pin = pinOf(state, state.at(failed.site), failed.branch);
    if (const auto parked = queue.parkedOn(failed.branch);
        parked && !failed.commit.empty() &&
        !(pin && isSameCommit(failed.commit, pin->get<effect::Pin>().commit))) {
        return label(*parked) + " is already waiting";
    }
    if (const Environment* branch = environmentOf(state, failed.site, failed.branch);
        branch && (branch->liveOrder > failed.order || branch->gone())) {
        return "a later build has succeeded";
    }
    const auto isLater = [&](BuildId id) {
        return std::pair(state.at(id).order, id) > std::pair(failed.order, failed.id);
    };
    for (const BuildId id : queue.deployingOn(failed.branch)) {
        if (isLater(id)) {
            return label(id) + " is in progress";
        }
    }
    const auto succeededLater = [&](BuildId id) {
        const Build& other = state.at(id);
        return isLater(id) && other.site == failed.site && other.branch == failed.branch;
    };
    if (context.history.superseded.contains(failed.id) ||
        std::ranges::any_of(justSucceeded, succeededLater)) {
        return "a later build has succeeded";
    }
    return std::nullopt;
}

Result<BuildId> retry(const Context& context, const Build& failed, const std::vector<BuildId>& justSucceeded,
                      std::vector<std::string>& notes) {
    const State& state = context.state();
    if (failed.state != BuildState::Error && failed.state != BuildState::Cancelled) {
        return fail(Fault::Conflict, "{} is {}: only a failed or cancelled build can be retried.",
                    label(failed.id), nameOf(failed.state));
    }
    if (failed.source == Source::External) {
        return fail(Fault::Conflict, "{} was not started by Headgate. Request a build instead.",
                    label(failed.id));
    }
    if (traitsOf(failed.source).ofRollout) {
        return fail(Fault::Conflict, "{} is a rollout's. Retry, or revert, the rollout instead.",
                    label(failed.id));
    }
    if (const Instance* instance = state.find(Instance::idOf(failed.site));
        !traitsOf(failed.action).ofOneBranch &&
        (instance->status != InstanceStatus::Failed || !state.queue(failed.site).empty())) {
        return fail(Fault::Conflict, "{} cannot be retried: {} has moved on, and is {}.", label(failed.id),
                    state.at(failed.site).name, nameOf(instance->status));
    }
    // Bulk work stays behind its gate, or retrying a failed batch would be the very flood that gates prevent.
    const Source source = failed.action == Action::Remove                   ? Source::Removal
                          : failed.gate() || failed.source == Source::Claim ? failed.source
                                                                            : Source::Manual;
    if (const auto why = traitsOf(failed.action).ofOneBranch ? supersession(context, failed, justSucceeded)
                                                             : std::nullopt) {
        notes.push_back(
            fmt::format("The retry of {} was skipped: on {}, {}.{}", label(failed.id), failed.branch, *why,
                        isStillWanted(state, failed) ? " To go back, roll the branch back." : ""));
        return context.draft
            .put(Build{.site = failed.site,
                       .branch = failed.branch,
                       .commit = failed.commit,
                       .action = failed.action,
                       .source = source,
                       .state = BuildState::Skipped,
                       .retryOf = failed.id,
                       .submitter = context.actor.submitter(),
                       .requestedAt = context.now(),
                       .finishedAt = context.now(),
                       .message = CompactText(notes.back())})
            .id;
    }
    return intake(context, {.site = failed.site,
                            .branch = failed.branch,
                            .commit = failed.commit,
                            .action = failed.action,
                            .source = source,
                            .retryOf = failed.id,
                            .turn = failed.turn,
                            .order = failed.order});
}

/// Frees a parked build, and moves any pin to its commit. Start now does this, so that a hotfix can pass a
/// pin.
std::string movePin(const Context& context, const Build& parked) {
    const State& state = context.state();
    const Control* pin = pinOf(state, state.at(parked.site), parked.branch);
    if (pin) {
        context.draft.edit(pin->id, [&](Control& moved) { moved.get<effect::Pin>().commit = parked.commit; });
    }
    unpark(context.draft, parked.site, parked.branch);
    return pin ? fmt::format("{} is now pinned to {}.", parked.branch, shortCommit(parked.commit))
               : fmt::format("{} takes the place of the automatic rollback.", label(parked.id));
}

} // namespace

Result<Outcome> handle(const Context& context, const MoveToFront& command) {
    const Verb verb{"move-to-front", "Moved", " to the front", command.reason};
    return actOrSweep(context, command, ControlKind::Promote, verb,
                      [&](const Build& build, auto&) -> Result<BuildId> {
                          if (!build.waiting()) {
                              return movedOn(build);
                          }
                          moveToFront(context.draft, build.id, context.now(), context.actor.confined());
                          return build.id;
                      });
}

Result<Outcome> handle(const Context& context, const StartNow& command) {
    constexpr std::size_t mostOverEveryLimit = 100;
    const auto chosen = fewChosenBy(context, command, mostOverEveryLimit);
    HEADGATE_TRY(chosen);
    HEADGATE_TRY(checkReason(command.reason, "start a build over its limits"));
    const Verb verb{"start-now", "Starting", " now", command.reason};
    return forSelection(
        context, verb, *chosen, [&](const Build& build, std::vector<std::string>& notes) -> Result<BuildId> {
            if (!build.waiting()) {
                return movedOn(build);
            }
            if (!traitsOf(build.action).ofOneBranch && isHeldByRestore(context.state(), build) &&
                isHeldByRestore(context.state(), context.state().at(Instance::idOf(build.site)))) {
                return fail(Fault::Conflict,
                            "{} could wipe a site that was claimed after the backup. End control {} first.",
                            label(build.id), context.state().restoreHold()->id.value);
            }
            if (build.parked && build.commit.empty()) {
                return fail(
                    Fault::Conflict,
                    "{} names no commit that its pin could move to. Request the commit, or end the pin.",
                    label(build.id));
            }
            Build asForced = build;
            asForced.forced = true;
            for (const Reason& reason : reasonsFor(context.state(), asForced, context.now())) {
                if (reason.code != ReasonCode::NoScheduler) {
                    return fail(Fault::Conflict, "{} cannot start now. {}.", label(build.id), reason.text);
                }
            }
            for (const Reason& reason : reasonsFor(context.state(), build, context.now())) {
                notes.push_back(fmt::format(
                    "{} {}: {}", label(build.id),
                    reason.code == ReasonCode::NoScheduler ? "still waits" : "overrules", reason.text));
            }
            if (build.parked) {
                notes.push_back(movePin(context, build));
            }
            return context.draft
                .edit(build.id,
                      [&](Build& forced) {
                          forced.forced = true;
                          forced.epoch = context.state().epoch();
                      })
                .id;
        });
}

Result<Outcome> handle(const Context& context, const Cancel& command) {
    const Verb verb{"cancel", "Cancelled", "", command.reason};
    const std::string message = signedBy("Cancelled", context.actor.name, command.reason);
    return actOrSweep(context, command, ControlKind::Cancel, verb,
                      [&](const Build& build, std::vector<std::string>& notes) -> Result<BuildId> {
                          if (build.waiting()) {
                              finish(context.draft, build.id, BuildState::Cancelled, message);
                              return build.id;
                          }
                          if (!build.inProgress()) {
                              return movedOn(build);
                          }
                          notes.push_back(label(build.id) +
                                          " keeps its slot until its back end has stopped it.");
                          return context.draft
                              .edit(build.id,
                                    [&](Build& stopping) {
                                        stopping.stop = Stop::Cancel;
                                        stopping.stopAt = stopping.stopAt.value_or(context.now());
                                        stopping.message = message;
                                    })
                              .id;
                      });
}

Result<Outcome> handle(const Context& context, const Retry& command) {
    const Verb verb{"retry", "Asked to retry", "", command.reason};
    const auto chosen = fewChosenBy(context, command, mostAtOnce);
    HEADGATE_TRY(chosen);
    std::vector<BuildId> justSucceeded = context.draft.written<Build>();
    std::erase_if(justSucceeded,
                  [&](BuildId id) { return context.state().at(id).state != BuildState::Success; });
    // Of two failures on one branch, only the newer may be retried.
    std::map<std::pair<SiteId, std::string>, std::pair<std::int64_t, BuildId>> newest;
    for (const BuildId id : *chosen) {
        if (const Build* build = context.findBuild(id);
            build && (build->state == BuildState::Error || build->state == BuildState::Cancelled)) {
            auto& latest = newest[{build->site, build->branch}];
            latest = std::max(latest, std::pair(build->order, id));
        }
    }
    auto outcome = forSelection(
        context, verb, *chosen, [&](const Build& build, std::vector<std::string>& notes) -> Result<BuildId> {
            if (const auto latest = newest[{build.site, build.branch}];
                latest > std::pair(build.order, build.id)) {
                return fail(Fault::Conflict, "{} was left: {} is a later build of its branch.",
                            label(build.id), label(latest.second));
            }
            return retry(context, build, justSucceeded, notes);
        });
    for (const Gate gate : {Gate::Redeploy, Gate::Nightly}) {
        const GateBudget budget = budgetOf(context.state(), gate, context.now());
        const int waiting = context.state().load(gate).waiting();
        if (outcome && budget.limit > 0 && waiting > budget.left() &&
            std::ranges::any_of(outcome->builds,
                                [&](BuildId id) { return context.state().at(id).gate() == gate; })) {
            outcome->notes.insert(
                outcome->notes.begin(),
                fmt::format(
                    "{} now wait behind the {} gate. At {} an hour, the last starts in about {}.", waiting,
                    nameOf(gate), budget.limit,
                    describe(gateWindow * ((waiting - budget.left() + budget.limit - 1) / budget.limit))));
        }
    }
    return outcome;
}

Result<Outcome> handle(const Context& context, const ReleaseSlot& command) {
    HEADGATE_TRY(checkReason(command.reason, "release a slot"));
    const Verb verb{"release-slot", "Released the slot of", "", command.reason};
    const auto chosen = fewChosenBy(context, command, mostAtOnce);
    HEADGATE_TRY(chosen);
    return forSelection(context, verb, *chosen, [&](const Build& build, auto&) -> Result<BuildId> {
        if (!build.inProgress()) {
            return build.waiting()
                       ? fail(Fault::Conflict, "{} has not started: cancel it instead.", label(build.id))
                       : movedOn(build);
        }
        finish(context.draft, build.id, BuildState::Error,
               signedBy("Its slot was released", context.actor.name, command.reason));
        return build.id;
    });
}

void want(HistoryRequest& request, const State& state, const MoveToFront& command) {
    wantChosen(request, state, command);
}

void want(HistoryRequest& request, const State& state, const StartNow& command) {
    wantChosen(request, state, command);
}

void want(HistoryRequest& request, const State& state, const Cancel& command) {
    wantChosen(request, state, command);
}

void want(HistoryRequest& request, const State& state, const Retry& command) {
    wantChosen(request, state, command);
}

void want(HistoryRequest& request, const State& state, const ReleaseSlot& command) {
    wantChosen(request, state, command);
}

Result<> permit(const Context& context, const MoveToFront& command) {
    return checkOwnBuilds(context, command.builds, command.criteria);
}

Result<> permit(const Context& context, const Cancel& command) {
    return checkOwnBuilds(context, command.builds, command.criteria);
}

Result<> permit(const Context& context, const Retry& command) {
    return checkOwnBuilds(context, command.builds, command.criteria);
}

} // namespace headgate
