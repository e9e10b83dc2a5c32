#include "models/core/fleet/passes.h"

#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/fleet/nightlies.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/set_aside.h"
#include "models/core/scheduling/slots.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

namespace headgate {
namespace {

constexpr int minutesADay = 24 * 60;

Time nextRun(const Context& context, const Schedule& schedule) {
    return schedule.pass == Pass::Nightly
               ? nextDaily(context, schedule.cadence)
               : context.now() + std::chrono::minutes(schedule.cadence.everyMinutes);
}

std::string runPendingPass(const Context& context) {
    settleSites(context.draft);
    const int before = context.state().load().queued;
    context.draft.unsettle(Scope::all());
    settleSites(context.draft);
    const Load after = context.state().load();
    return fmt::format("Checked {}; {} more queued, {} still pending",
                       counted(context.state().queues().size(), "site"), after.queued - before,
                       after.pending);
}

std::optional<std::string> obstacleTo(const Subject& subject) {
    // With no leader nothing is known of back ends, and a pass run by hand should still choose.
    const Constraint* obstacle = firstBlocking(subject, [&](const Constraint& c) {
        return !c.passNote.empty() && (c.nature != Nature::Fault || subject.state.lease.alive(subject.now));
    });
    return obstacle ? std::optional(obstacle->passNote) : std::nullopt;
}

Result<> checkCadence(const Context& context, Pass pass, const Cadence& cadence) {
    if (pass != Pass::Nightly) {
        if (cadence.everyMinutes < 1 || cadence.everyMinutes > 7 * minutesADay) {
            return fail(Fault::Invalid, "The {} pass runs at an interval, from 1 minute to 7 days.",
                        nameOf(pass));
        }
    } else if (cadence.everyMinutes != 0 || cadence.minuteOfDay < 0 || cadence.minuteOfDay >= minutesADay) {
        return fail(Fault::Invalid, "The nightly pass runs at a time of day, from 00:00 to 23:59.");
    }
    return checkZone(context, cadence.zone);
}

} // namespace

void PassLog::choose(BuildId build, std::string line) {
    builds_.push_back(build);
    chosen_.push_back(std::move(line));
}

void PassLog::leave(const std::string& why, std::string_view name) {
    constexpr std::size_t mostNamed = 10;
    Group& group = left_[why];
    if (++group.count <= mostNamed) {
        group.firstNames.emplace_back(name);
    }
}

const PassRun& PassLog::store(const Context& context, Pass pass, const std::string& summary) const {
    return context.draft.put(PassRun{.pass = pass,
                                     .at = context.now(),
                                     .actor = context.actor.name,
                                     .summary = summary,
                                     .chosen = chosen_,
                                     .left = left()});
}

std::vector<std::string> PassLog::left() const {
    std::vector<std::string> lines;
    lines.reserve(left_.size());
    for (const auto& [why, group] : left_) {
        lines.push_back(fmt::format("{} ({}): {}", why, group.count, listed(group.firstNames, group.count)));
    }
    return lines;
}

std::optional<std::string> obstacleOn(const State& state, const std::string& backend, Time now) {
    return obstacleTo({state, now, backend});
}

std::optional<std::string> obstacleOn(const State& state, const Site& site, Time now) {
    return obstacleTo(Subject::of(state, site, now));
}

Result<Cadence> CadenceChange::appliedTo(Pass pass, Cadence cadence) const {
    if (pass == Pass::Nightly ? every || !(at || zone) : !every || at || zone) {
        return fail(Fault::Invalid,
                    "Give a time of day or a zone for the nightly pass, and an interval for the others.");
    }
    if (every && *every % 1min != 0ms) {
        return fail(Fault::Invalid, "A pass's interval is in whole minutes.");
    }
    const auto minute = at ? parseTimeOfDay(*at) : cadence.minuteOfDay;
    HEADGATE_TRY(minute);
    return Cadence{static_cast<int>(every.value_or(0ms) / 1min), *minute, zone.value_or(cadence.zone)};
}

Cadence defaultCadence(Pass pass) {
    switch (pass) {
    case Pass::Pending:
        return {.everyMinutes = 5};
    case Pass::Redeploy:
        return {.everyMinutes = 60};
    case Pass::Prewarm:
        return {.everyMinutes = 1};
    case Pass::Nightly:
        break;
    }
    return {.minuteOfDay = 5 * 60};
}

Schedule scheduleOf(const State& state, Pass pass) {
    const Schedule* stored = state.find(Schedule::idOf(pass));
    return stored ? *stored : Schedule{Schedule::idOf(pass), pass, defaultCadence(pass)};
}

std::string describe(Pass pass, const Cadence& cadence) {
    if (pass == Pass::Nightly) {
        return fmt::format("daily at {:02}:{:02} {}", cadence.minuteOfDay / 60, cadence.minuteOfDay % 60,
                           cadence.zone);
    }
    return "every " + describe(std::chrono::minutes(cadence.everyMinutes));
}

Outcome runPass(const Context& context, Pass pass) {
    PassLog log;
    std::string summary;
    switch (pass) {
    case Pass::Pending:
        summary = runPendingPass(context);
        break;
    case Pass::Redeploy:
        summary = runRedeployPass(context, log);
        break;
    case Pass::Prewarm:
        summary = runPrewarmPass(context, log);
        break;
    case Pass::Nightly:
        summary = runNightlyPass(context, log);
        break;
    }
    return {.summary = summary, .run = log.store(context, pass, summary)};
}

void runDuePasses(const Context& context) {
    if (context.state().restoreHold()) {
        return;
    }
    if (const auto failure = failureOf(context.draft, [&] { runOwnNightlies(context); })) {
        noteFailedStep(context, "the nightlies that have a time of their own", *failure);
    }
    for (const Pass pass : allOf<Pass>()) {
        Schedule schedule = scheduleOf(context.state(), pass);
        if (schedule.nextRunAt > context.now()) {
            continue;
        }
        const auto failure = failureOf(context.draft, [&] {
            if (schedule.nextRunAt || pass != Pass::Nightly) {
                runPass(context, pass);
            }
            schedule.nextRunAt = nextRun(context, schedule);
        });
        if (failure) {
            noteFailedStep(context, fmt::format("the {} pass", nameOf(pass)), *failure);
            schedule.nextRunAt = context.now() + 5min;
        }
        context.draft.put(std::move(schedule));
    }
}

Result<Outcome> handle(const Context& context, const RunPass& command) {
    if (const Control* hold = context.state().restoreHold(); hold && command.pass != Pass::Pending) {
        return fail(Fault::Conflict, "Passes are held since the restore. To run them, end control {}.",
                    hold->id.value);
    }
    Outcome outcome = runPass(context, command.pass);
    if (command.seenChoice && command.seenChoice != outcome.run->chosen) {
        return fail(Fault::Conflict,
                    "Not run: the pass would now choose differently. Look at the new choice first.");
    }
    const auto gate = parseEnum<Gate>(nameOf(command.pass));
    context.audit({.action = "pass-run",
                   .scope = gate ? Scope::gate(*gate) : Scope::all(),
                   .summary = fmt::format("Ran the {} pass. {}", nameOf(command.pass), outcome.summary)});
    return outcome;
}

Result<Outcome> handle(const Context& context, const SetSchedule& command) {
    HEADGATE_TRY(checkCadence(context, command.pass, command.cadence));
    Schedule schedule = scheduleOf(context.state(), command.pass);
    const std::string before = describe(command.pass, schedule.cadence);
    if (command.seen && command.seen != schedule.cadence) {
        return fail(Fault::Conflict, "Not saved: while you were editing, someone set the pass to run {}.",
                    before);
    }
    schedule.cadence = command.cadence;
    schedule.nextRunAt = nextRun(context, schedule);
    Outcome outcome =
        context.audited({.action = "schedule",
                         .summary = fmt::format("The {} pass now runs {} (was {})", nameOf(command.pass),
                                                describe(command.pass, command.cadence), before),
                         .reason = command.reason});
    outcome.notes.push_back(
        fmt::format("Its next run is in {}.", describe(*schedule.nextRunAt - context.now())));
    context.draft.put(std::move(schedule));
    return outcome;
}

Result<Outcome> handle(const Context& context, const EditSchedule& command) {
    const auto cadence =
        command.change.appliedTo(command.pass, scheduleOf(context.state(), command.pass).cadence);
    HEADGATE_TRY(cadence);
    return handle(context, SetSchedule{.pass = command.pass, .cadence = *cadence, .reason = command.reason});
}

} // namespace headgate
