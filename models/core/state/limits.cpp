#include "models/core/state/limits.h"

namespace headgate {
namespace {

int defaultOf(LimitKind kind, std::string_view scope) {
    switch (kind) {
    case LimitKind::GlobalCap:
        return 10;
    case LimitKind::SiteCap:
        return 2;
    case LimitKind::BulkShare:
        return 50;
    case LimitKind::GateRate:
        return scope == nameOf(Gate::Push) ? unlimited : scope == nameOf(Gate::Nightly) ? 60 : 10;
    case LimitKind::BuildTimeout:
        return 45;
    case LimitKind::HandoffTimeout:
        return 15;
    case LimitKind::DerivedTeams:
    case LimitKind::SelfProtection:
        return 1;
    case LimitKind::WaitingLimit:
        return 20'000;
    case LimitKind::LogStorage:
        return 2048;
    case LimitKind::KeepBuilds:
    case LimitKind::TeamCap:
    case LimitKind::KeepFree:
    case LimitKind::BackendCap:
        break;
    }
    return unlimited;
}

bool fitsScope(const LimitKey& key) {
    switch (key.limitKind) {
    case LimitKind::SiteCap:
    case LimitKind::BuildTimeout:
        return key.scope.kind == ScopeKind::Site || key.scope.kind == ScopeKind::All;
    case LimitKind::TeamCap:
        return key.scope.kind == ScopeKind::Team || key.scope.kind == ScopeKind::All;
    case LimitKind::BackendCap:
        return key.scope.kind == ScopeKind::Backend;
    case LimitKind::GateRate:
        return key.scope.kind == ScopeKind::Gate;
    default:
        return key.scope.kind == ScopeKind::All;
    }
}

} // namespace

std::vector<const Control*> overridesOf(const State& state, const LimitKey& key) {
    auto controls = state.controlsOn(key.scope);
    std::erase_if(controls, [&](const Control* control) { return control->limitKind() != key.limitKind; });
    return controls;
}

const Control* overrideOf(const State& state, const LimitKey& key) {
    const auto overrides = overridesOf(state, key);
    return overrides.empty() ? nullptr : overrides.back();
}

Setting settingOf(const State& state, const LimitKey& key) {
    const Setting* stored = state.setting(key);
    return stored ? *stored : Setting{.limitKind = key.limitKind, .scope = key.scope};
}

Limit limitOf(const State& state, const LimitKey& key) {
    return limitOf(state, key.limitKind, key.scope.kind, key.scope.name);
}

Limit limitOf(const State& state, LimitKind kind, ScopeKind scope, const std::string& name) {
    if (const Control* control =
            state.all<Control>().empty() ? nullptr : overrideOf(state, {kind, {scope, name}})) {
        return {.value = control->get<effect::Override>().value,
                .origin = Origin::Override,
                .control = control->id};
    }
    const Setting* setting = state.setting(kind, scope, name);
    if (setting && setting->value) {
        return {*setting->value, Origin::Setting};
    }
    if (setting && setting->environment) {
        return {*setting->environment, Origin::Environment};
    }
    if (scope == ScopeKind::Site || scope == ScopeKind::Team) {
        Limit limit = limitOf(state, kind, ScopeKind::All, {});
        limit.inherited = true;
        return limit;
    }
    return {defaultOf(kind, name)};
}

std::vector<LimitKey> sharedLimits(const State& state) {
    std::vector<LimitKey> keys;
    for (const LimitKind limitKind : allOf<LimitKind>()) {
        if (fitsScope({limitKind})) {
            keys.push_back({limitKind});
        }
    }
    for (const Gate gate : meteredGates) {
        keys.push_back(LimitKey::gateRate(gate));
    }
    for (const auto& [id, backend] : state.all<Backend>()) {
        keys.push_back(LimitKey::backendCap(backend.name));
    }
    return keys;
}

std::vector<LimitKey> ownLimits(const State& state) {
    std::set<LimitKey> keys;
    for (const auto& [id, setting] : state.all<Setting>()) {
        if (setting.value) {
            keys.insert({setting.limitKind, setting.scope});
        }
    }
    for (const auto& [id, control] : state.all<Control>()) {
        if (control.limitKind()) {
            keys.insert({*control.limitKind(), control.scope});
        }
    }
    std::erase_if(keys, [](const LimitKey& key) {
        return key.scope.kind != ScopeKind::Site && key.scope.kind != ScopeKind::Team;
    });
    return {keys.begin(), keys.end()};
}

std::string describe(const LimitKey& key) {
    switch (key.limitKind) {
    case LimitKind::GlobalCap:
        return "the global cap";
    case LimitKind::BulkShare:
        return "the bulk share";
    case LimitKind::GateRate:
        return key.scope == Scope::gate(Gate::Prewarm) ? "the pre-warm batch"
                                                       : "the rate of " + describe(key.scope);
    case LimitKind::BuildTimeout:
        return key.scope == Scope::all() ? "the build time-out"
                                         : "the build time-out of " + describe(key.scope);
    case LimitKind::HandoffTimeout:
        return "the hand-off time-out";
    case LimitKind::KeepFree:
        return "the builders kept free";
    case LimitKind::SelfProtection:
        return "self-protection";
    case LimitKind::WaitingLimit:
        return "the waiting limit";
    case LimitKind::LogStorage:
        return "the room for logs";
    case LimitKind::KeepBuilds:
        return "the time that builds are kept";
    case LimitKind::DerivedTeams:
        return "teams from names and apps";
    case LimitKind::TeamCap:
        return key.scope == Scope::all() ? "the default team cap" : "the cap of " + describe(key.scope);
    case LimitKind::SiteCap:
    case LimitKind::BackendCap:
        break;
    }
    return key.scope.kind == ScopeKind::All ? "the default site cap" : "the cap of " + describe(key.scope);
}

std::string_view unitOf(const LimitKey& key) {
    switch (key.limitKind) {
    case LimitKind::GlobalCap:
        return "builds at once, all sites together";
    case LimitKind::SiteCap:
        return "builds queued or in progress, per site";
    case LimitKind::BackendCap:
        return "builds at once on the back end";
    case LimitKind::BulkShare:
        return "% of the global cap, all gates together";
    case LimitKind::GateRate:
        return key.scope == Scope::gate(Gate::Prewarm)
                   ? "instances being created or removed at once"
                   : "starts in any 60 minutes, all apps and sites together";
    case LimitKind::KeepFree:
        return "a site may exceed its cap while more builders than this are idle; unset, never";
    case LimitKind::SelfProtection:
        return "on (1) lowers the cap of a struggling back end; off (0) does not";
    case LimitKind::WaitingLimit:
        return "waiting builds per site, past which requests are refused";
    case LimitKind::TeamCap:
        return "builds at once, per team";
    case LimitKind::LogStorage:
        return "MiB in the database, compressed; the oldest logs go first";
    case LimitKind::KeepBuilds:
        return "days, after which a finished build is deleted; unset, never";
    case LimitKind::DerivedTeams:
        return "on (1) makes teams of apps, and of names up to the first /; off (0) does not";
    case LimitKind::HandoffTimeout:
        return "minutes for a back end to begin a build that it was handed";
    case LimitKind::BuildTimeout:
        break;
    }
    return "minutes, per build";
}

std::string describeOrigin(const State& state, const Limit& limit, Time now) {
    if (limit.control) {
        const Control& control = state.at(*limit.control);
        return fmt::format("override by {}, {} left", control.owner, describe(*control.expiresAt - now));
    }
    if (limit.inherited) {
        return "the default for all";
    }
    switch (limit.origin) {
    case Origin::Setting:
        return "set by an operator";
    case Origin::Environment:
        return "scheduler's environment";
    default:
        return "default";
    }
}

std::pair<int, int> rangeOf(LimitKind limitKind) {
    switch (limitKind) {
    case LimitKind::BulkShare:
        return {1, 100};
    case LimitKind::DerivedTeams:
    case LimitKind::SelfProtection:
        return {0, 1};
    case LimitKind::WaitingLimit:
        return {1, 10'000'000};
    case LimitKind::LogStorage:
    case LimitKind::KeepBuilds:
        return {1, 1'000'000};
    case LimitKind::BuildTimeout:
    case LimitKind::HandoffTimeout:
        return {1, 7 * 24 * 60};
    default:
        return {0, 100'000};
    }
}

Result<> checkLimit(const LimitKey& key, int value) {
    if (!fitsScope(key)) {
        return fail(Fault::Invalid, "{} cannot be set for {}.", nameOf(key.limitKind), describe(key.scope));
    }
    const auto [least, most] = rangeOf(key.limitKind);
    if (value < least || value > most) {
        return fail(Fault::Invalid, "{} is out of range for {}. Give a number from {} to {}{}.", value,
                    describe(key), least, most,
                    least == 0 && key.limitKind < LimitKind::KeepFree ? "; 0 blocks builds" : "");
    }
    return {};
}

int globalCap(const State& state) {
    return limitOf(state, {LimitKind::GlobalCap}).value;
}

int siteCap(const State& state, const Site& site) {
    return limitOf(state, LimitKind::SiteCap, ScopeKind::Site, site.name).value;
}

bool isAtWaitingLimit(const State& state, SiteId site) {
    const SharedSet<BuildId>& waiting = state.queue(site).waiting();
    // A site whose flood is being cancelled is about to have room.
    return std::ssize(waiting) >= limitOf(state, {LimitKind::WaitingLimit}).value &&
           std::ranges::none_of(
               state.controlsOn(Scope::site(state.at(site).name)),
               [](const Control* control) { return control->kind() == ControlKind::Cancel; });
}

bool isHeldByRestore(const State& state, const Build& build) {
    return build.epoch < state.epoch() && state.restoreHold();
}

bool isHeldByRestore(const State& state, const Instance& instance) {
    const bool mayHaveBeenClaimed =
        !instance.claimedAt && (instance.pooled() || instance.status == InstanceStatus::Removing);
    return state.restoreHold() && (instance.status == InstanceStatus::Creating || mayHaveBeenClaimed) &&
           instance.site() <= state.at(Id<Epoch>{state.epoch()}).lastSite;
}

int teamCap(const State& state, const Team& team) {
    return limitOf(state, LimitKind::TeamCap, ScopeKind::Team, team.name).value;
}

bool isLending(const State& state) {
    return limitOf(state, {LimitKind::KeepFree}).value != unlimited;
}

int bulkCap(const State& state) {
    return std::max(1, globalCap(state) * limitOf(state, {LimitKind::BulkShare}).value / 100);
}

int bulkInProgress(const State& state) {
    int total = 0;
    for (const Gate gate : allOf<Gate>()) {
        total += state.load(gate).inProgress;
    }
    return total;
}

GateUse useOf(const State& state, Gate gate) {
    const GateUse* use = state.find(GateUse::idOf(gate));
    return use ? *use : GateUse{GateUse::idOf(gate), gate};
}

GateBudget budgetOf(const State& state, Gate gate, Time now) {
    GateBudget budget{.limit = limitOf(state, LimitKey::gateRate(gate)).value};
    if (gate == Gate::Prewarm) {
        budget.used = state.load(gate).inProgress;
        if (backlogDrainOf(state, Scope::gate(gate))) {
            budget.used -= static_cast<int>(std::ranges::count_if(state.inProgress(), [&](BuildId id) {
                return state.at(id).gate() == gate && state.at(id).allowance == DrainAllowance::Gate;
            }));
        }
    } else if (const GateUse* use = state.find(GateUse::idOf(gate))) {
        budget.used = use->window.used(now, gateWindow);
        if (budget.left() == 0) {
            budget.opensAt = use->window.opensAt(budget.limit, gateWindow);
        }
    }
    return budget;
}

const Control* backlogDrainOf(const State& state, const Scope& scope) {
    const auto controls = state.controlsOn(scope);
    const auto found = std::ranges::find(controls, ControlKind::Backlog, &Control::kind);
    return found == controls.end() ? nullptr : *found;
}

bool isPaused(const State& state, const Scope& scope) {
    return std::ranges::any_of(state.controlsOn(scope), &Control::pauses);
}

Placement placementOf(const State& state, const Build& build) {
    const Site& site = state.at(build.site);
    return {site.name, build.inProgress() ? build.backend : site.backend, build.gate(),
            state.teamOf(site.id).name};
}

std::vector<Scope> scopesOf(const State& state, const Build& build) {
    std::vector<Scope> scopes;
    for (const ScopeKind kind : allOf<ScopeKind>()) {
        if (auto scope = Scope::covering(kind, placementOf(state, build))) {
            scopes.push_back(std::move(*scope));
        }
    }
    return scopes;
}

} // namespace headgate
