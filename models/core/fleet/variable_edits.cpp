#include "models/core/fleet/variable_edits.h"

#include "models/core/access/confinement.h"
#include "models/core/access/rights.h"
#include "models/core/base/names.h"
#include "models/core/base/patterns.h"
#include "models/core/base/text.h"
#include "models/core/base/variable_rules.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"

#include <ranges>

namespace headgate {

namespace {

/// The asker's own file counts too, because a leader may not have announced it yet.
bool takesVariable(const LocalBackends& local, const Backend& backend, const std::string& name) {
    const auto own = local.variables.find(backend.name);
    return (backend.configured && allowsVariable(backend.variables, name)) ||
           (own != local.variables.end() && allowsVariable(own->second, name));
}

Result<> checkTaken(const Context& context, const LocalBackends& local, const std::string& name) {
    const bool taken =
        std::ranges::any_of(context.state().all<Backend>(),
                            [&](const auto& entry) { return takesVariable(local, entry.second, name); }) ||
        std::ranges::any_of(local.variables,
                            [&](const auto& entry) { return allowsVariable(entry.second, name); });
    if (!taken) {
        return fail(Fault::Invalid,
                    "No back end takes a variable named {0}. Allow it in headgate.toml, under the back end: "
                    "site_variables = [\"{0}\"]",
                    name);
    }
    return {};
}

/// What three owners may have together still fits a process's environment, and a Secret of Kubernetes.
Result<> checkRoomFor(const State& state, const VariableOwner& owner) {
    constexpr std::size_t mostVariables = 500;
    constexpr std::size_t mostKibibytes = 300;
    const auto owned = variablesOwnedBy(state, owner);
    std::size_t bytes = 0;
    for (const Variable* variable : owned) {
        bytes += variable->name.size() + variable->value.size();
    }
    if (owned.size() > mostVariables || bytes > mostKibibytes * 1024) {
        return fail(Fault::Invalid, "One {} may have {} variables, of {} KiB in all. Unset some first.",
                    nameOf(owner.kind), mostVariables, mostKibibytes);
    }
    return {};
}

std::vector<const Site*> sitesReachedBy(const State& state, const VariableOwner& owner) {
    if (owner.kind == OwnerKind::Site) {
        return {&state.at(SiteId{owner.id})};
    }
    std::vector<const Site*> sites;
    for (const auto& [id, site] : state.all<Site>()) {
        const Instance* instance = owner.kind == OwnerKind::App ? state.find(Instance::idOf(id)) : nullptr;
        if (!site.removed &&
            (instance ? instance->app.value == owner.id : !owner.team.empty() && site.team == owner.team)) {
            sites.push_back(&site);
        }
    }
    return sites;
}

/// Audits a change, without any value, and says how many environments it leaves outdated.
Outcome concludeChange(const Context& context, const VariableOwner& owner, const VariableScope& scope,
                       AuditEntry entry) {
    const State& state = context.state();
    const auto sites = sitesReachedBy(state, owner);
    entry.scope = owner.kind == OwnerKind::Site   ? Scope::site(sites.front()->name)
                  : owner.kind == OwnerKind::Team ? Scope::team(owner.team)
                                                  : Scope::all();
    entry.summary += " for " + describe(scope);
    Outcome outcome = context.audited(std::move(entry));
    std::size_t outdated = 0;
    for (const Site* site : sites) {
        outdated += static_cast<std::size_t>(
            std::ranges::count_if(environmentsOf(state, site->id),
                                  [&](const Environment* each) { return isOutdated(state, *each); }));
    }
    if (sites.empty() && owner.kind == OwnerKind::Team) {
        outcome.notes.push_back(fmt::format("It reaches no site until one is given --team {}.", owner.team));
    }
    outcome.notes.push_back(outdated == 0 ? "No environment is outdated."
                                          : fmt::format("{} {} outdated until the next build. To rebuild in "
                                                        "waves: headgate rollout start --outdated --reason R",
                                                        counted(outdated, "environment"),
                                                        outdated == 1 ? "is" : "are"));
    return outcome;
}

Result<> permitScope(const Context& context, const VariableScope& scope) {
    HEADGATE_TRY(ownerOf(context.state(), context.actor.confinedTo, scope));
    return {};
}

} // namespace

Result<VariableOwner> ownerOf(const State& state, const Scope& confinement, const VariableScope& scope) {
    if (int{!scope.site.empty()} + int{!scope.team.empty()} + int{!scope.app.empty()} != 1) {
        return fail(Fault::Invalid, "Say whom the variable is for: one site, team or app.");
    }
    HEADGATE_TRY(scope.branches.empty() ? Result<>() : checkPattern(scope.branches));
    if (!scope.site.empty()) {
        const auto site = visibleSite(state, confinement, scope.site);
        HEADGATE_TRY(site);
        return VariableOwner{OwnerKind::Site, (*site)->id.value};
    }
    const std::string team = foldCase(trimmed(scope.team));
    if (confinement != Scope::all() && confinement != Scope::team(team)) {
        return fail(Fault::Forbidden, "A token that is confined to {} cannot name that {}.",
                    describe(confinement), scope.app.empty() ? "team" : "app");
    }
    if (!scope.team.empty()) {
        HEADGATE_TRY(checkTeamName(team));
        return VariableOwner{OwnerKind::Team, 0, team};
    }
    const auto app = existingApp(state, scope.app, true);
    HEADGATE_TRY(app);
    return VariableOwner{OwnerKind::App, (*app)->id.value};
}

VariableScope scopeOf(const State& state, const Variable& variable) {
    const VariableOwner& owner = variable.owner;
    const Site* site = owner.kind == OwnerKind::Site ? state.find(SiteId{owner.id}) : nullptr;
    const App* app = owner.kind == OwnerKind::App ? state.find(AppId{owner.id}) : nullptr;
    return {site ? site->name : "", owner.team, app ? app->name : "", variable.branches};
}

std::string describe(const VariableScope& scope) {
    return (!scope.team.empty()  ? "team " + scope.team
            : !scope.app.empty() ? "app " + scope.app
                                 : scope.site) +
           (scope.branches.empty() ? "" : ", on " + scope.branches);
}

const Variable* variableAt(const State& state, const VariableOwner& owner, const std::string& branches,
                           const std::string& name) {
    for (const Variable* variable : variablesOwnedBy(state, owner)) {
        if (variable->name == name && variable->branches == branches) {
            return variable;
        }
    }
    return nullptr;
}

Result<std::vector<std::string>> storeVariables(const Context& context, const SetVariables& command) {
    const State& state = context.state();
    const auto owner = ownerOf(state, context.actor.confinedTo, command.scope);
    HEADGATE_TRY(owner);
    const bool secret = !command.sealedTo.empty();
    if (secret && command.sealedFor != *owner) {
        return fail(Fault::Conflict, "{} has just been replaced. Try again.", describe(command.scope));
    }
    std::vector<std::string> changed;
    for (const auto& [name, value] : command.items) {
        HEADGATE_TRY(checkVariableName(name));
        HEADGATE_TRY(secret ? Result<>() : checkVariableValue(name, value));
        const Variable* known = variableAt(state, *owner, command.scope.branches, name);
        if (known && known->secret() && !secret) {
            return fail(Fault::Conflict, "{} is a secret. Set it as one again, or unset it first.", name);
        }
        if (known && known->value == value) {
            continue;
        }
        HEADGATE_TRY(checkTaken(context, command.localBackends, name));
        context.draft.put(
            Variable{.id = known ? known->id : Id<Variable>{},
                     .owner = *owner,
                     .name = name,
                     .branches = command.scope.branches,
                     .value = value,
                     .sealedTo = command.sealedTo,
                     .digest = static_cast<int>(stableHashOf(fmt::format("{}={}", name, value))),
                     .setBy = context.actor.name,
                     .setAt = context.now()});
        HEADGATE_TRY(checkRoomFor(state, *owner));
        changed.push_back(name);
    }
    return changed;
}

Result<Outcome> handle(const Context& context, const SetVariables& command) {
    const State& state = context.state();
    const auto changed = storeVariables(context, command);
    HEADGATE_TRY(changed);
    if (changed->empty()) {
        return Outcome{.summary = "Nothing differs"};
    }
    const VariableOwner owner = *ownerOf(state, context.actor.confinedTo, command.scope);
    const bool secret = !command.sealedTo.empty();
    Outcome outcome =
        concludeChange(context, owner, command.scope,
                       {.action = "var-set",
                        .summary = fmt::format("Set the {}{} {}", secret ? "secret" : "variable",
                                               changed->size() > 1 ? "s" : "", listed(*changed)),
                        .reason = command.reason});
    if (secret && command.scope.branches.empty()) {
        outcome.notes.emplace_back("Only production gets a secret that names no branches.");
    }
    if (owner.kind == OwnerKind::Site) {
        const Backend& backend = *state.backendNamed(state.at(SiteId{owner.id}).backend);
        for (const std::string& name : *changed) {
            if (!takesVariable(command.localBackends, backend, name)) {
                outcome.notes.push_back(
                    fmt::format("Its builds do not get {} until the site_variables of back end {} allow it.",
                                name, backend.name));
            }
        }
    }
    return outcome;
}

Result<Outcome> handle(const Context& context, const UnsetVariable& command) {
    const auto owner = ownerOf(context.state(), context.actor.confinedTo, command.scope);
    HEADGATE_TRY(owner);
    HEADGATE_TRY(checkVariableName(command.name));
    const Variable* variable = variableAt(context.state(), *owner, command.scope.branches, command.name);
    if (!variable) {
        return fail(Fault::NotFound,
                    "{} is not set for {}. headgate vars shows where it is, and on which branches.",
                    command.name, describe(command.scope));
    }
    removeVariable(context.draft, variable->id);
    return concludeChange(
        context, *owner, command.scope,
        {.action = "var-unset", .summary = "Unset " + command.name, .reason = command.reason});
}

Result<> permit(const Context& context, const SetVariables& command) {
    return permitScope(context, command.scope);
}

Result<> permit(const Context& context, const UnsetVariable& command) {
    return permitScope(context, command.scope);
}

} // namespace headgate
