#include "models/core/fleet/fleet_settings.h"

#include "models/core/controls/windows.h"
#include "models/core/fleet/passes.h"
#include "models/core/fleet/sites.h"
#include "models/core/fleet/variable_edits.h"
#include "models/core/state/limits.h"

namespace headgate {

FleetSettings::SiteEntry entryOf(const State& state, const Site& site) {
    const auto own = [&](LimitKind kind) {
        const Setting* setting = state.setting(kind, ScopeKind::Site, site.name);
        return setting ? setting->value : std::nullopt;
    };
    FleetSettings::SiteEntry entry{
        .site = site, .cap = own(LimitKind::SiteCap), .buildTimeout = own(LimitKind::BuildTimeout)};
    // A repository that was renamed on its forge has a new name, and its address still has the old one.
    if (!site.repositoryUrl.empty() && spellRepository(site.repositoryUrl) == site.repository) {
        entry.site.repository = site.repositoryUrl;
    }
    return entry;
}

bool belongsToFleet(const State& state, const Scope& scope) {
    const Site* site = scope.kind == ScopeKind::Site ? state.siteNamed(scope.name) : nullptr;
    return scope.kind != ScopeKind::Site || (site && !site->removed && !state.find(Instance::idOf(site->id)));
}

FleetSettings fleetSettingsOf(const State& state) {
    FleetSettings settings;
    for (const auto& [id, site] : state.all<Site>()) {
        if (!site.removed && !state.find(Instance::idOf(id))) {
            settings.sites.push_back(entryOf(state, site));
        }
    }
    for (const auto& [id, app] : state.all<App>()) {
        if (!app.retired) {
            settings.apps.push_back({.name = app.name, .policy = app.policy});
        }
    }
    for (const auto& [id, setting] : state.all<Setting>()) {
        if (setting.value && setting.scope.kind != ScopeKind::Site) {
            settings.limits.push_back({.key = {setting.limitKind, setting.scope}, .value = *setting.value});
        }
    }
    for (const auto& [id, window] : state.all<Window>()) {
        if (AddWindow terms = termsOf(state, window);
            window.live() && !terms.from.empty() && belongsToFleet(state, window.scope)) {
            settings.windows.push_back({.window = std::move(terms)});
        }
    }
    for (const auto& [id, variable] : state.all<Variable>()) {
        if (const VariableScope scope = scopeOf(state, variable);
            variable.live() && !variable.secret() &&
            (variable.owner.kind != OwnerKind::Site || belongsToFleet(state, Scope::site(scope.site))) &&
            (variable.owner.kind != OwnerKind::App || !state.at(AppId{variable.owner.id}).retired)) {
            settings.variables.push_back({.scope = scope, .name = variable.name, .value = variable.value});
        }
    }
    std::ranges::sort(settings.variables, {}, [](const FleetSettings::VariableEntry& each) {
        return std::tie(each.scope.site, each.scope.team, each.scope.app, each.name, each.scope.branches);
    });
    for (const Pass pass : allOf<Pass>()) {
        const Cadence cadence = scheduleOf(state, pass).cadence;
        if (cadence == defaultCadence(pass)) {
            continue;
        }
        const std::string at = fmt::format("{:02}:{:02}", cadence.minuteOfDay / 60, cadence.minuteOfDay % 60);
        settings.schedules.push_back({.pass = pass,
                                      .cadence = pass == Pass::Nightly
                                                     ? CadenceChange{.at = at, .zone = cadence.zone}
                                                     : CadenceChange{.every = 1min * cadence.everyMinutes}});
    }
    return settings;
}

} // namespace headgate
