#include "models/core/access/confinement.h"

#include "models/core/base/text.h"
#include "models/core/environments/live.h"

namespace headgate {

bool isWithin(const Scope& confinement, const Site& site) {
    return confinement.kind == ScopeKind::All || confinement == Scope::site(site.name) ||
           (!site.team.empty() && confinement == Scope::team(site.team));
}

bool isWithin(const State& state, const Scope& confinement, SiteId site) {
    const Site* found = state.find(site);
    return confinement.kind == ScopeKind::All || (found && isWithin(confinement, *found));
}

bool isWithin(const State& state, const Scope& confinement, const Scope& scope) {
    if (confinement.kind == ScopeKind::All || scope.kind == ScopeKind::Site) {
        return confinement.kind == ScopeKind::All ||
               (state.siteNamed(scope.name) && isWithin(confinement, *state.siteNamed(scope.name)));
    }
    const Team* team = scope.kind == ScopeKind::Team ? state.teamNamed(scope.name) : nullptr;
    return team && confinement == Scope::team(team->name) && team->chosenBy == team->sites;
}

bool isWithin(const State& state, const Scope& confinement, const Rollout& rollout) {
    return confinement.kind == ScopeKind::All ||
           std::ranges::all_of(allOf<TargetState>(), [&](TargetState each) {
               return std::ranges::all_of(targetsIn(state, rollout.id, each), [&](TargetId id) {
                   return isWithin(state, confinement, state.at(id).site);
               });
           });
}

bool isWithin(const State& state, const Scope& confinement, const Control& control) {
    const Rollout* rollout = control.rollout() ? state.find(*control.rollout()) : nullptr;
    return rollout ? isWithin(state, confinement, *rollout) : isWithin(state, confinement, control.scope);
}

Result<const Site*> visibleSite(const State& state, const Scope& confinement, std::string_view name) {
    static const State nothing;
    return existingSite(isWithin(state, confinement, Scope::site(std::string(name))) ? state : nothing, name);
}

Result<const Team*> visibleTeam(const State& state, const Scope& confinement, std::string_view name) {
    static const State nothing;
    return existingTeam(
        confinement == Scope::all() || confinement == Scope::team(foldCase(name)) ? state : nothing, name);
}

Result<const Rollout*> visibleRollout(const State& state, const Scope& confinement, RolloutId id) {
    static const State nothing;
    return existingRollout(state.find(id) && isWithin(state, confinement, state.at(id)) ? state : nothing,
                           id);
}

Result<BuildFilter> visibleBuilds(const State& state, const Scope& confinement, const BuildCriteria& criteria,
                                  std::optional<SiteId> removedSite) {
    if (confinement.kind == ScopeKind::All) {
        return BuildFilter::of(state, criteria, {}, removedSite);
    }
    if (criteria.site) {
        HEADGATE_TRY(visibleSite(state, confinement, *criteria.site));
    }
    if (criteria.team) {
        HEADGATE_TRY(visibleTeam(state, confinement, *criteria.team));
    }
    auto filter = BuildFilter::of(state, criteria);
    HEADGATE_TRY(filter);
    filter->sites.emplace();
    for (const auto& [id, site] : state.all<Site>()) {
        if (isWithin(confinement, site)) {
            filter->sites->push_back(id);
        }
    }
    return filter;
}

} // namespace headgate
