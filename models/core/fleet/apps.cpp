#include "models/core/fleet/apps.h"

#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/controls/restores.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/fleet/expiry.h"
#include "models/core/fleet/nightlies.h"
#include "models/core/fleet/pools.h"
#include "models/core/fleet/sites.h"
#include "models/core/fleet/stored_fields.h"
#include "models/core/fleet/variable_edits.h"
#include "models/core/scheduling/intake.h"

namespace headgate {
namespace {

/// Chooses the oldest sound instance that is idle or, failing that, one whose build has not started.
std::optional<SiteId> chooseForClaim(const State& state, AppId app) {
    std::optional<SiteId> notYetBuilding;
    for (const auto& [createdAt, site] : state.unclaimed(app)) {
        const SiteQueue& queue = state.queue(site);
        if (!isSound(state, state.at(Instance::idOf(site))) || !queue.inProgress().empty()) {
            continue;
        }
        if (queue.empty()) {
            return site;
        }
        notYetBuilding = notYetBuilding.value_or(site);
    }
    return notYetBuilding;
}

Result<> checkMayCreateForClaim(const Context& context, const App& app) {
    const State& state = context.state();
    if (countWaitingClaims(state)[app.id] >= mostWaitingClaims) {
        return fail(Fault::TooMany,
                    "No instance of {} is ready, and {} wait to be created for claims. Try again later.",
                    app.name, mostWaitingClaims);
    }
    if (app.backingOff(context.now()) &&
        countPools(state, context.now()).at(app.id).failed >= mostFailedInstances) {
        return fail(Fault::Unavailable,
                    "No instance of {} is ready, and its creations keep failing. Try again in {}.", app.name,
                    describe(*app.retryAt - context.now()));
    }
    return {};
}

/// Sets a claim's variables. An instance that was ready is built again with them, at the commit that it has.
Result<std::optional<BuildId>> giveVariables(const Context& context, SiteId site, const Claim& command) {
    const State& state = context.state();
    SetVariables variables{.scope = {.site = state.at(site).name}, .localBackends = command.localBackends};
    for (const std::string& each : command.variables) {
        const std::size_t sign = each.find('=');
        if (sign == std::string::npos) {
            return fail(Fault::Invalid, "Give each variable as NAME=VALUE.");
        }
        variables.items.push_back({each.substr(0, sign), each.substr(sign + 1)});
    }
    HEADGATE_TRY(storeVariables(context, variables));
    const Instance& instance = state.at(Instance::idOf(site));
    if (!instance.deployed()) {
        return std::nullopt;
    }
    const bool waits = state.queue(site).waitingOn(instance.branch, Action::Deploy).has_value();
    const auto build = intake(context, {.site = site,
                                        .branch = instance.branch,
                                        .commit = waits ? "" : liveCommitOf(state, site, instance.branch),
                                        .source = Source::SiteUpdated});
    HEADGATE_TRY(build);
    return *build;
}

} // namespace

std::string describe(const AppPolicy& policy) {
    std::string text = policy.pool ? fmt::format("pool of {}", *policy.pool) : "no pool";
    if (!policy.prewarm) {
        text += ", cannot be pre-warmed";
    }
    for (const auto& [what, days] : {std::pair{"stale after", policy.refreshDays},
                                     {"redeployed every", policy.redeployDays},
                                     {"betas every", policy.betaDays}}) {
        if (days) {
            text += fmt::format(", {} {}", what, counted(static_cast<std::size_t>(*days), "day"));
        }
    }
    text += policy.repository.empty() ? "" : ", repository " + policy.repository;
    text += policy.pushes ? ", takes pushes" : "";
    text +=
        policy.trialDays ? ", trials of " + counted(static_cast<std::size_t>(*policy.trialDays), "day") : "";
    text += policy.removeExpiredAfter.empty()
                ? ""
                : ", destroys trials " + policy.removeExpiredAfter + " after they expire";
    return fmt::format("{}, back end {}, new instances on branch {}", text, policy.backend, policy.branch);
}

Result<AppId> storeApp(const Context& context, App app, const LocalBackends& local) {
    if (app.name.empty() || trimmed(app.name) != app.name || plainLine(app.name, 100) != app.name) {
        return fail(
            Fault::Invalid,
            "{} is not a valid app name: use one line of up to 100 bytes, with no space at either end.",
            quote(app.name));
    }
    HEADGATE_TRY(checkBranch(app.policy.branch));
    HEADGATE_TRY(checkChanges(AppPolicy{}, app.policy));
    const auto repository = spellRepository(app.policy.repository);
    HEADGATE_TRY(repository);
    app.policy.repository = *repository;
    if (!context.state().find(app.id)) {
        HEADGATE_TRY(checkNewName(app.name));
    }
    if (const App* stored = context.state().find(app.id);
        !stored || stored->policy.backend != app.policy.backend) {
        const auto backend = chooseBackend(context, app.policy.backend, local);
        HEADGATE_TRY(backend);
        app.policy.backend = *backend;
    }
    const App* stored = context.state().find(app.id);
    const AppPolicy before = stored ? stored->policy : AppPolicy{};
    if (app.policy.nightlyAt != before.nightlyAt || app.policy.zone != before.zone) {
        const auto next = nextNightly(context, app.policy.nightlyAt, app.policy.zone);
        HEADGATE_TRY(next);
        app.nextNightlyAt = *next;
    }
    if (app.policy.setsConditions() || before.setsConditions()) {
        context.draft.unsettle(Scope::all());
    }
    const App& saved = context.draft.put(std::move(app));
    HEADGATE_TRY(checkAfter(context.state(), saved.policy.after, false));
    return saved.id;
}

Result<Outcome> handle(const Context& context, const SaveApp& command) {
    const State& state = context.state();
    App app{.name = command.name};
    if (command.seen) {
        const auto existing = existingApp(state, command.name);
        HEADGATE_TRY(existing);
        app = **existing;
        if (app.policy != command.seen) {
            return fail(Fault::Conflict, "Not saved: while you were editing, someone changed {} to: {}.",
                        app.name, describe(app.policy));
        }
    } else if (const App* existing =
                   state.appNamed(state.appNamed(command.name) ? command.name : decomposed(command.name))) {
        if (!existing->retired) {
            return fail(Fault::Conflict, "There is already an app named {}. Edit it, or choose another name.",
                        existing->name);
        }
        app = {.id = existing->id, .name = existing->name, .serial = existing->serial};
    }

    const std::set<SiteId> surplus = surplusOf(state, context.now());
    app.policy = command.policy;
    // The edit may be the cure for what made creations fail.
    app.retryAt.reset();
    app.failures = 0;
    const auto id = storeApp(context, std::move(app), command.localBackends);
    HEADGATE_TRY(id);
    const App& saved = state.at(*id);
    const auto changes = describeChanges(command.seen.value_or(saved.policy), saved.policy);
    Outcome outcome = context.audited(
        {.action = command.seen ? "app-edit" : "app-add",
         .summary = fmt::format("{} app {} ({}){}{}", command.seen ? "Saved" : "Added", saved.name,
                                describe(saved.policy), changes.empty() ? "" : ". Changed ",
                                fmt::join(changes, "; "))});
    if (command.seen &&
        (command.seen->branch != command.policy.branch || command.seen->backend != command.policy.backend)) {
        outcome.notes.emplace_back("Existing instances keep their branch and back end.");
    }
    HEADGATE_TRY(checkShedding(context, surplus, command.confirmShedding, outcome));
    HEADGATE_TRY(checkRemovalOfTrials(context, saved, command.seen.value_or(AppPolicy{}),
                                      command.confirmShedding, outcome));
    return outcome;
}

Result<Outcome> handle(const Context& context, const AddApp& command) {
    AppPolicy policy;
    applyChanges(policy, command.changes);
    HEADGATE_TRY(checkAfter(context.state(), command.changes.after.value_or(""), true));
    return handle(
        context, SaveApp{command.name, policy, std::nullopt, command.confirmShedding, command.localBackends});
}

Result<Outcome> handle(const Context& context, const EditApp& command) {
    const auto app = existingApp(context.state(), command.name);
    HEADGATE_TRY(app);
    AppPolicy policy = (*app)->policy;
    applyChanges(policy, command.changes);
    HEADGATE_TRY(checkAfter(context.state(), command.changes.after.value_or(""), true));
    return handle(context, SaveApp{command.name, policy, (*app)->policy, command.confirmShedding,
                                   command.localBackends});
}

Result<Outcome> handle(const Context& context, const RetireApp& command) {
    const State& state = context.state();
    const auto found = existingApp(state, command.name);
    HEADGATE_TRY(found);
    const App& app = context.draft.edit((*found)->id, [](App& retired) {
        const AppPolicy& was = retired.policy;
        retired.policy = {.backend = was.backend,
                          .branch = was.branch,
                          .repository = was.repository,
                          .pushes = was.pushes,
                          .url = was.url,
                          .autoRollback = was.autoRollback,
                          .root = was.root,
                          .paths = was.paths,
                          .require = was.require,
                          .after = was.after,
                          .approval = was.approval};
        retired.nextNightlyAt.reset();
        retired.retired = true;
    });
    std::map<InstanceStatus, std::vector<std::string>> left;
    for (const auto& [id, instance] : state.all<Instance>()) {
        if (instance.app != app.id) {
            continue;
        }
        for (const BuildId waiting : SharedSet(state.queue(instance.site()).waiting())) {
            if (const Source source = state.at(waiting).source;
                source == Source::Prewarm || source == Source::Redeploy) {
                finish(context.draft, waiting, BuildState::Cancelled, "Its app was retired.");
            }
        }
        left[instance.status].push_back(state.at(instance.site()).name);
    }
    Outcome outcome = context.audited(
        {.action = "app-remove",
         .summary = fmt::format("Retired app {}: it has no pool, redeploys or claims any more", app.name),
         .reason = command.reason});
    for (const auto& [status, names] : left) {
        outcome.notes.push_back(
            fmt::format("Still there, {} ({}): {}", nameOf(status), names.size(), listed(names)));
    }
    if (!left.empty()) {
        outcome.notes.emplace_back("None was destroyed. To destroy one, remove the instance.");
    }
    return outcome;
}

Result<Outcome> handle(const Context& context, const Claim& command) {
    const State& state = context.state();
    const auto app = existingApp(state, command.app);
    HEADGATE_TRY(app);
    std::vector<BuildId> builds;
    SiteId site;
    if (const auto ready = chooseForClaim(state, (*app)->id)) {
        site = *ready;
        context.draft.edit(Instance::idOf(site), [&](Instance& instance) {
            instance.status = InstanceStatus::Claimed;
            instance.claimedAt = context.now();
        });
    } else {
        HEADGATE_TRY(checkMayCreateForClaim(context, **app));
        const auto build = createInstance(context, (*app)->id, Source::Claim);
        HEADGATE_TRY(build);
        site = state.at(*build).site;
        builds.push_back(*build);
    }
    const std::string made =
        builds.empty() ? "" : "; none was ready, so " + label(builds.front()) + " creates it";
    context.draft.edit(Instance::idOf(site), [&](Instance& instance) {
        instance.handedOut = true;
        if (const auto days = (*app)->policy.trialDays) {
            instance.trial = true;
            instance.expiresAt = context.now() + std::chrono::days(*days);
        }
    });
    const auto rebuild = command.variables.empty() ? std::nullopt : giveVariables(context, site, command);
    HEADGATE_TRY(rebuild);
    builds.insert(builds.end(), *rebuild ? 1 : 0, rebuild->value_or(BuildId{}));
    const std::string& name = state.at(site).name;
    Outcome outcome =
        context.audited({.action = "claim",
                         .scope = Scope::site(name),
                         .summary = fmt::format("Claimed {} of {}{}", name, (*app)->name, made)});
    outcome.site = site;
    outcome.builds = builds;
    if (const std::string url = addressOf(state, state.at(site), state.at(Instance::idOf(site)).branch);
        !url.empty()) {
        outcome.notes.push_back("Its address is " + url);
    }
    return outcome;
}

Result<Outcome> handle(const Context& context, const RemoveInstance& command) {
    const auto site = existingSite(context.state(), command.name);
    HEADGATE_TRY(site);
    const Instance* instance = context.state().find(Instance::idOf((*site)->id));
    if (!instance) {
        return fail(Fault::Invalid, "{} is a site, not an instance of an app.", (*site)->name);
    }
    if (instance->claimedAt && !command.evenIfClaimed) {
        return fail(Fault::Conflict,
                    "{} is claimed: removing it destroys someone's site. Confirm that you mean to (--claimed "
                    "on the command line).",
                    (*site)->name);
    }
    if (isHeldByRestore(context.state(), *instance) && !command.evenIfClaimed) {
        return fail(Fault::Conflict,
                    "{} may have been claimed after the backup was made. Confirm that you mean to destroy it "
                    "(--claimed on the command line).",
                    (*site)->name);
    }
    const auto build = intake(context, {.site = (*site)->id,
                                        .branch = instance->branch,
                                        .action = Action::Remove,
                                        .source = Source::Removal});
    HEADGATE_TRY(build);
    Outcome outcome =
        context.audited({.action = "instance-remove",
                         .scope = Scope::site((*site)->name),
                         .summary = fmt::format("Removing {} with {}", (*site)->name, label(*build)),
                         .reason = command.reason});
    outcome.site = (*site)->id;
    outcome.builds = {*build};
    if (instance->foreign) {
        outcome.notes.emplace_back(
            "The platform's project of that name is someone else's, and will be left alone.");
    }
    return outcome;
}

} // namespace headgate
