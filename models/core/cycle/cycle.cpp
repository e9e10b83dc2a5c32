#include "models/core/cycle/cycle.h"

#include "models/core/access/rights.h"
#include "models/core/base/text.h"
#include "models/core/checks/verdicts.h"
#include "models/core/controls/controls.h"
#include "models/core/controls/restores.h"
#include "models/core/controls/windows.h"
#include "models/core/environments/needs.h"
#include "models/core/environments/proposals.h"
#include "models/core/events/recording.h"
#include "models/core/fleet/backlog.h"
#include "models/core/fleet/expiry.h"
#include "models/core/fleet/passes.h"
#include "models/core/insight/alerts.h"
#include "models/core/pushes/forges.h"
#include "models/core/releases/halts.h"
#include "models/core/releases/rollouts.h"
#include "models/core/scheduling/ageing.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/overlap.h"
#include "models/core/scheduling/protection.h"
#include "models/core/scheduling/refusals.h"
#include "models/core/scheduling/set_aside.h"
#include "models/core/scheduling/slots.h"
#include "models/core/scheduling/starts.h"
#include "models/core/scheduling/sweeps.h"
#include "models/core/scheduling/timeouts.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

Result<Outcome> dispatch(const Context& context, const Command& command) {
    return std::visit([&](const auto& kind) { return handle(context, kind); }, command.kind());
}

template <class T>
void append(std::vector<T>& to, const std::vector<T>& from) {
    to.insert(to.end(), from.begin(), from.end());
}

/// If the commands do nothing but pause sites, one total says more than a line for each.
void sumUpPauses(const State& state, const Together& together, Outcome& outcome) {
    std::vector<std::string> names;
    Load total;
    for (const Command& part : together.commands) {
        const auto* pause = std::get_if<Pause>(&part.kind());
        if (!pause || pause->scope.kind != ScopeKind::Site) {
            return;
        }
        names.push_back(pause->scope.name);
        total.inProgress += state.load(pause->scope).inProgress;
        total.pending += state.load(pause->scope).waiting();
    }
    outcome.summary = fmt::format(
        "{} {} sites: {}", std::get<Pause>(together.commands.front().kind()).drain ? "Draining" : "Paused",
        names.size(), listed(names));
    outcome.notes = {describeHeld(total)};
}

/// A ramp lets the next build through as time passes, when no row has changed to bring its site up for
/// review.
void reviewRampedSites(Draft& draft) {
    for (const auto& [id, control] : draft.state().all<Control>()) {
        if (control.kind() == ControlKind::Ramp && needsOf(control.scope.kind) != Needs::Group) {
            draft.unsettle(control.scope);
        }
    }
}

} // namespace

Result<Outcome> handle(const Context& context, const Together& command) {
    Outcome all;
    for (const Command& part : command.commands) {
        auto outcome = dispatch(context, part);
        HEADGATE_TRY(outcome);
        if (command.commands.size() == 1) {
            return outcome;
        }
        if (all.summary.empty()) {
            all.summary = outcome->summary;
        }
        append(all.notes, outcome->notes);
        append(all.builds, outcome->builds);
        append(all.undoable, outcome->undoable);
    }
    if (command.commands.size() > 1) {
        all.summary += fmt::format(", and {}", counted(command.commands.size() - 1, "more change"));
        sumUpPauses(context.state(), command, all);
    }
    return all;
}

std::vector<std::string> detailsOf(const Outcome& outcome) {
    std::vector<std::string> lines = outcome.notes;
    for (const std::string& name : outcome.shed) {
        lines.push_back(
            fmt::format("The pre-warm pass will destroy {}: its pool is above its target.", name));
    }
    for (const std::string& risk : outcome.risks) {
        lines.push_back("Caution: " + risk);
    }
    if (outcome.sweep) {
        lines.push_back(
            fmt::format("That many take a while. Control {} shows the progress.", outcome.sweep->value));
    }
    if (outcome.run) {
        append(lines, outcome.run->chosen);
        for (const std::string& line : outcome.run->left) {
            lines.push_back("Left: " + line);
        }
    }
    return lines;
}

template <class Step>
void Cycle::attempt(std::string_view name, Step step) {
    if (const auto failure = failureOf(draft_, [&] { step(asScheduler()); })) {
        noteFailedStep(asScheduler(), name, *failure);
    }
}

Cycle::Cycle(State& state, Time now, ZoneOffset zoneOffset)
    : draft_(state, now), zoneOffset_(zoneOffset), announcedTo_(draft_.mark()) {
    beginEpoch(asScheduler());
    lapseControls(asScheduler());
    openWindows(asScheduler());
}

Context Cycle::asScheduler() {
    static const Actor scheduler = Actor::scheduler();
    static const HistoryRows nothing;
    return {draft_, scheduler, nothing, zoneOffset_};
}

Result<Outcome> Cycle::apply(const Command& command, const Actor& actor, const HistoryRows& history) {
    for (const auto& [id, site] : history.removedSites) {
        const auto instance = history.removedInstances.find(Instance::idOf(id));
        draft_.borrow(site, instance == history.removedInstances.end() ? nullptr : &instance->second);
    }
    const Draft::Mark before = draft_.mark();
    try {
        const Context context{draft_, actor, history, zoneOffset_};
        HEADGATE_TRY(checkAccess(context, command));
        auto outcome = dispatch(context, command);
        if (!outcome) {
            draft_.rollBackTo(before);
        }
        return outcome;
    } catch (const std::exception& error) {
        draft_.rollBackTo(before);
        if (const auto* report = std::get_if<Report>(&command.kind())) {
            setAside(asScheduler(), report->build, error.what());
        }
        return fail(Fault::Unavailable, "Nothing changed, because of a fault in Headgate: {}", error.what());
    }
}

void Cycle::settle(Duties duties) {
    reviewRampedSites(draft_);
    if (duties.sweeps) {
        attempt("large changes", workOffSweeps);
    }
    if (duties.timeouts) {
        attempt("time-outs", stopOverdueBuilds);
    }
    grantTurnsToPublish(draft_);
    attempt("trials", spareTrials);
    if (duties.passes) {
        runDuePasses(asScheduler());
        attempt("trials", expireTrials);
    }
    if (duties.starts) {
        setAsideUnreadable(asScheduler());
        reviewSiteRefusals(draft_);
    }
    attempt("automatic rollbacks", rollBackBadDeploys);
    attempt("environments", convergeEnvironments);
    unsettleConditions(draft_);
    settleSites(draft_);
    if (duties.starts) {
        attempt("self-protection", recoverBackends);
        attempt("halts", haltFailingBulkWork);
        attempt("rollouts", advanceRollouts);
        if (!draft_.state().all<Rollout>().empty()) {
            attempt("environments", convergeEnvironments); // A rollout may have taken builds back.
        }
        settleSites(draft_);
        attempt("backlog drains", tendBacklogDrains);
        // Ageing runs before the starts, so that a bulk build that has waited long enough ranks as
        // interactive in them, and again afterwards, to begin timing the builds that found no room.
        ageBulkBuilds(draft_);
        startBuilds(asScheduler());
        grantTurnsToPublish(draft_); // A kept deploy asks for its turn as it starts.
        attempt("backlog drains", tendBacklogDrains);
        ageBulkBuilds(draft_);
    }
    attempt("controls", concludeControls);
    if (duties.statuses) {
        attempt("commit statuses", [](const Context& context) { reviewCommitStatuses(context.draft); });
    }
    if (duties.alerts) {
        attempt("alerts", reviewAlerts);
    }
    attempt("events", [this](const Context&) { recordEvents(draft_, announcedTo_); });
    announcedTo_ = draft_.mark();
}

void Cycle::noteSwitchOver() {
    headgate::noteSwitchOver(asScheduler());
}

Receipt Cycle::receiptFor(Outcome outcome) const {
    Receipt receipt{std::move(outcome)};
    addViewsTo(receipt);
    return receipt;
}

void Cycle::addViewsTo(Receipt& receipt) const {
    for (const BuildId id : receipt.builds) {
        receipt.views.push_back(viewOf(draft_.state(), draft_.state().at(id), draft_.now()));
    }
    for (const Build& build : receipt.finished) {
        receipt.views.push_back(viewOf(draft_.state(), build, draft_.now()));
    }
    if (receipt.site) {
        receipt.siteView = viewOf(draft_.state(), draft_.state().at(*receipt.site));
    }
    if (const Instance* instance = draft_.state().find(Instance::idOf(receipt.site.value_or(SiteId{})))) {
        receipt.instance = viewOf(draft_.state(), *instance);
    }
    if (const Rollout* rollout = receipt.rollout ? draft_.state().find(*receipt.rollout) : nullptr) {
        receipt.rolloutView = viewOf(draft_.state(), *rollout, draft_.now());
    }
}

std::optional<Time> nextDeadline(const State& state, Time now, Duties duties) {
    std::optional<Time> next;
    const auto consider = [&](std::optional<Time> time) {
        if (time && (!next || time < next)) {
            next = time;
        }
    };
    // A gate or a rest that opened in the past was seen by the cycle that ran then, so only future ones
    // count.
    const auto considerOpening = [&](std::optional<Time> time) {
        consider(time > now ? time : std::nullopt);
    };

    if (const Epoch* epoch = state.find(Id<Epoch>{state.epoch()}); epoch && !epoch->begun) {
        consider(now);
    }
    for (const auto& [id, control] : state.all<Control>()) {
        if (!control.live()) {
            continue; // The control has ended in a draft that is still open.
        }
        consider(control.expiresAt);
        if (const auto* ramp = control.as<effect::Ramp>(); ramp && duties.starts) {
            considerOpening(ramp->starts.opensAt(ramp->perMinute, rampWindow));
        }
        if (const auto* drain = control.as<effect::Backlog>(); drain && duties.starts) {
            considerOpening(drain->starts.opensAt(1, drain->pace()));
        }
    }
    for (const auto& [id, window] : state.all<Window>()) {
        consider(window.live() && !window.coming.empty() ? std::optional(window.coming.front())
                                                         : std::nullopt);
    }
    if (duties.starts) {
        for (const Gate gate : allOf<Gate>()) {
            if (state.load(gate).waiting() > 0) {
                considerOpening(budgetOf(state, gate, now).opensAt);
            }
        }
        for (const auto& [id, backend] : state.all<Backend>()) {
            considerOpening(backend.retryAt);
            considerOpening(backend.protection.raiseAt);
        }
        for (const auto& [id, refusal] : state.all<SiteRefusal>()) {
            considerOpening(refusal.retryAt);
        }
        for (const auto& [id, rollout] : state.all<Rollout>()) {
            considerOpening(rollout.moving() ? rollout.nextAt : std::nullopt);
        }
        if (const auto& retries = state.releases().teardownRetries; !retries.empty()) {
            considerOpening(retries.begin()->first);
        }
        for (const BuildId id : state.ageing()) {
            considerOpening(*state.at(id).heldSince + ageAfter);
        }
    }
    if (duties.timeouts) {
        for (const BuildId id : state.inProgress()) {
            considerOpening(deadlineOf(state, state.at(id)));
        }
    }
    if (duties.passes && !state.restoreHold()) {
        for (const auto& [id, schedule] : state.all<Schedule>()) {
            consider(schedule.nextRunAt);
        }
        const auto considerFirst = [&](const auto& times) {
            consider(times.empty() ? std::nullopt : std::optional(times.begin()->first));
        };
        considerFirst(state.releases().siteNightlies);
        considerFirst(state.releases().appNightlies);
    }
    consider(duties.passes ? nextExpiry(state) : std::nullopt);
    return next;
}

} // namespace headgate
