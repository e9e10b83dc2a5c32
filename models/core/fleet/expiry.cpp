#include "models/core/fleet/expiry.h"

#include "models/core/base/text.h"
#include "models/core/scheduling/intake.h"

namespace headgate {

namespace {

std::optional<Duration> graceOf(const AppPolicy& policy) {
    const auto grace =
        policy.removeExpiredAfter.empty() ? fail(Error{}) : parseDuration(policy.removeExpiredAfter);
    return grace ? std::optional(*grace) : std::nullopt;
}

/// A restored database may have forgotten that a trial was converted, so the grace begins anew.
std::optional<Time> removalTimeOf(const State& state, const Instance& instance) {
    const auto grace =
        instance.trial && instance.expiresAt ? graceOf(state.at(instance.app).policy) : std::nullopt;
    const Epoch* epoch = state.find(Id<Epoch>{state.epoch()});
    return grace ? std::optional(std::max(*instance.expiresAt, epoch ? epoch->at : Time()) + *grace)
                 : std::nullopt;
}

void removeExpired(const Context& context, const Instance& instance) {
    const std::string& name = context.state().at(instance.site()).name;
    const auto build = intake(context, {.site = instance.site(),
                                        .branch = instance.branch,
                                        .action = Action::Remove,
                                        .source = Source::Removal});
    // A removal that is refused, fails or is cancelled is left to an operator.
    context.draft.edit(instance.id, [&](Instance& going) { going.removal = build.value_or(BuildId{}); });
    context.audit(
        {.action = "instance-remove",
         .scope = Scope::site(name),
         .summary = build ? fmt::format("Removing {} with {}", name, label(*build)) : build.error().message,
         .reason = "Its trial expired " + describeRelative(*instance.expiresAt, context.now())});
}

void spareIfNotDue(const Context& context, const Instance& instance) {
    const auto due = removalTimeOf(context.state(), instance);
    const Build* removal = instance.removal ? context.state().find(*instance.removal) : nullptr;
    if (!instance.live() || (due && due <= context.now() && instance.expired) ||
        (removal && removal->inProgress())) {
        return;
    }
    if (removal && removal->waiting()) {
        finish(context.draft, removal->id, BuildState::Cancelled,
               "It is no longer an expired trial that is due to go.");
    }
    context.draft.edit(instance.id, [](Instance& spared) {
        spared.removal.reset();
        spared.expiresAt = spared.trial ? spared.expiresAt : std::nullopt;
        spared.expired = spared.expired && spared.trial;
    });
}

} // namespace

void expireTrials(const Context& context) {
    const State& state = context.state();
    for (const auto& due = state.releases().expiring; !due.empty() && due.begin()->first <= context.now();) {
        context.draft.edit(due.begin()->second, [](Instance& over) { over.expired = true; });
    }
    std::vector<Id<Instance>> going;
    for (const auto& [app, expired] : state.releases().expired) {
        for (const auto& [at, id] : expired) {
            if (const auto due = removalTimeOf(state, state.at(id));
                !due || due > context.now() || state.restoreHold()) {
                break;
            }
            going.push_back(id);
        }
    }
    for (const Id<Instance> id : going) {
        removeExpired(context, state.at(id));
    }
}

void spareTrials(const Context& context) {
    const State& state = context.state();
    std::vector<Id<Instance>> changed = context.draft.written<Instance>();
    if (!state.releases().expiredAndGoing.empty() && !context.draft.written<App>().empty()) {
        std::ranges::copy(state.releases().expiredAndGoing, std::back_inserter(changed));
    }
    for (const Id<Instance> id : changed) {
        if (const Instance& instance = state.at(id); instance.expiresAt) {
            spareIfNotDue(context, instance);
        }
    }
}

std::optional<Time> nextExpiry(const State& state) {
    const auto& expiring = state.releases().expiring;
    std::optional<Time> next = expiring.empty() ? std::nullopt : std::optional(expiring.begin()->first);
    for (const auto& [app, expired] : state.releases().expired) {
        if (const auto due = state.restoreHold() ? std::nullopt
                                                 : removalTimeOf(state, state.at(expired.begin()->second))) {
            next = std::min(next.value_or(*due), *due);
        }
    }
    return next;
}

Result<> checkRemovalOfTrials(const Context& context, const App& app, const AppPolicy& before, bool confirmed,
                              Outcome& outcome) {
    const State& state = context.state();
    const auto grace = graceOf(app.policy);
    if (!grace || *grace >= graceOf(before).value_or(Duration::max())) {
        return {};
    }
    std::array<std::vector<std::string>, 2> names;
    for (const auto& [id, instance] : state.all<Instance>()) {
        if (const auto due = instance.app == app.id ? removalTimeOf(state, instance) : std::nullopt) {
            names.at(due > context.now() ? 1 : 0).push_back(state.at(instance.site()).name);
        }
    }
    for (const auto& [when, trials] :
         {std::pair{"at once", names[0]}, {"later, unless converted", names[1]}}) {
        if (!trials.empty()) {
            outcome.risks.push_back(fmt::format("{} of {} would be destroyed {}: {}.",
                                                counted(trials.size(), "trial"), app.name, when,
                                                listed(trials)));
        }
    }
    if (!outcome.risks.empty() && !confirmed) {
        return fail(Fault::Conflict, "Nothing changed. {} Confirm this (--yes on the command line).",
                    fmt::join(outcome.risks, " "));
    }
    return {};
}

std::string describeTrial(const State& state, const Instance& instance, Time now) {
    if (!instance.expiresAt) {
        return "";
    }
    const auto due = instance.expired && !instance.removal ? removalTimeOf(state, instance) : std::nullopt;
    return fmt::format("{} {}{}", *instance.expiresAt > now ? "expires" : "expired",
                       describeRelative(*instance.expiresAt, now),
                       due ? ", goes " + describeRelative(std::max(*due, now + 1s), now) : "");
}

Result<Outcome> handle(const Context& context, const EditInstance& command) {
    const State& state = context.state();
    const auto site = existingSite(state, command.name);
    HEADGATE_TRY(site);
    const Instance* instance = state.find(Instance::idOf((*site)->id));
    if (!instance || !instance->claimedAt) {
        return fail(Fault::Conflict, "{} is not a claimed instance of an app.", (*site)->name);
    }
    if (const auto removal = state.queue((*site)->id).exclusive(Action::Remove);
        removal && state.at(*removal).inProgress()) {
        return fail(Fault::Conflict, "It is too late: {} is destroying {}.", label(*removal), (*site)->name);
    }
    const std::string text = foldCase(trimmed(command.expires));
    const auto span = parseDuration(text);
    const auto moment = span ? context.now() + *span
                             : parseMoment(context, text.size() == 10 ? text + " 00:00" : text, "UTC");
    if (!command.noTrial && !moment) {
        return fail(Fault::Invalid,
                    "{} is not a time. Write 2027-02-01, 2027-02-01T12:00:00Z, or 7d for a week from now.",
                    quote(command.expires));
    }
    context.draft.edit(instance->id, [&](Instance& edited) {
        edited.trial = !command.noTrial;
        // A date that is past gives the whole grace, so that a slip of the pen destroys nothing.
        edited.expiresAt = moment ? std::max(*moment, context.now()) : edited.expiresAt;
        edited.expired = false;
    });
    spareIfNotDue(context, *instance);
    Outcome outcome =
        context.audited({.action = "instance-edit",
                         .scope = Scope::site((*site)->name),
                         .summary = command.noTrial ? fmt::format("{} is no longer a trial", (*site)->name)
                                                    : fmt::format("The trial {} expires at {}", (*site)->name,
                                                                  formatTime(*instance->expiresAt)),
                         .reason = command.reason});
    outcome.site = (*site)->id;
    return outcome;
}

} // namespace headgate
