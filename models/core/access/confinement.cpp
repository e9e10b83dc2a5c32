#include "models/core/access/confinement.h"

#include "models/core/base/text.h"
#include "models/core/environments/live.h"

namespace headgate {

namespace {

tl::unexpected<Error> forbidden(const Context& context, std::string_view what) {
    return fail(Fault::Forbidden, "A token that is confined to {} cannot {}.",
                describe(context.actor.confinedTo), what);
}

/// `allowed` is the command with only the fields that a confined token may set, so a field that is added to a
/// command later is refused until it is listed.
template <class Kind>
Result<> checkOnly(const Context& context, const Kind& command, const Kind& allowed,
                   std::string_view others) {
    return command == allowed ? Result<>() : forbidden(context, others);
}

Result<> checkScope(const Context& context, const Scope& scope) {
    if (scope.kind == ScopeKind::Site) {
        HEADGATE_TRY(visibleSite(context.state(), context.actor.confinedTo, scope.name));
        return {};
    }
    return isWithin(context.state(), context.actor.confinedTo, scope)
               ? Result<>()
               : forbidden(context, "act on more than its own sites. Name one of them");
}

Result<> checkBuild(const Context& context, BuildId id) {
    const auto stored = context.history.builds.find(id);
    const Build* build = context.state().find(id);
    build = build || stored == context.history.builds.end() ? build : &stored->second;
    if (!build || !isWithin(context.state(), context.actor.confinedTo, build->site)) {
        return fail(Fault::NotFound, "There is no build {}.", label(id));
    }
    return {};
}

/// What a token put on its team stays its own to end, also once a site has joined the team by its name alone.
template <class Row>
bool mayName(const Context& context, const Row& row) {
    return isWithin(context.state(), context.actor.confinedTo, row.scope) ||
           (row.scope == context.actor.confinedTo && row.owner == context.actor.name);
}

Result<> checkOwn(const Context& context, const Control& control) {
    // The scheduler puts a halted rollout's hold in force, for whoever started the rollout.
    const Rollout* rollout = control.rollout() ? context.state().find(*control.rollout()) : nullptr;
    return control.owner == context.actor.name || (rollout && rollout->owner == context.actor.name &&
                                                   control.owner == Actor::scheduler().name)
               ? Result<>()
               : forbidden(context, "end or change someone else's control");
}

template <class Kind>
Result<> check(const Context& context, const Kind& /*command*/) {
    return forbidden(context, "do that");
}

template <class Kind>
    requires std::same_as<Kind, MoveToFront> || std::same_as<Kind, Cancel> || std::same_as<Kind, Retry>
Result<> check(const Context& context, const Kind& command) {
    for (const BuildId id : command.builds) {
        HEADGATE_TRY(checkBuild(context, id));
    }
    const BuildCriteria& criteria = command.criteria;
    if (criteria.team && Scope::team(foldCase(*criteria.team)) != context.actor.confinedTo) {
        return forbidden(context, "name that team");
    }
    return !criteria.given() ? Result<>()
                             : checkScope(context, criteria.site   ? Scope::site(*criteria.site)
                                                   : criteria.team ? Scope::team(*criteria.team)
                                                                   : Scope::all());
}

template <class Kind>
    requires std::same_as<Kind, EndControl> || std::same_as<Kind, ExtendControl>
Result<> check(const Context& context, const Kind& command) {
    const Control* control = context.state().find(command.control);
    if (!control ||
        !(mayName(context, *control) || isWithin(context.state(), context.actor.confinedTo, *control))) {
        return fail(Fault::NotFound, "Control {} is not in force: it has ended, or never was.",
                    command.control.value);
    }
    if constexpr (std::same_as<Kind, EndControl>) {
        HEADGATE_TRY(checkOnly(context, command, {.control = command.control, .reason = command.reason},
                               "set a rate"));
    }
    return checkOwn(context, *control);
}

Result<> check(const Context& context, const Submit& command) {
    const Submit allowed{command.site, command.branch, command.commit,
                         gateOf(command.source) ? Source::Api : command.source, command.key};
    HEADGATE_TRY(checkOnly(context, command, allowed, "request bulk work, whose gates all sites share"));
    return checkScope(context, Scope::site(command.site));
}

Result<> check(const Context& context, const AddWindow& command) {
    const AddWindow allowed{.name = command.name,
                            .from = command.from,
                            .until = command.until,
                            .zone = command.zone,
                            .scope = command.scope,
                            .productionOnly = command.productionOnly,
                            .reason = command.reason};
    HEADGATE_TRY(checkOnly(context, command, allowed, "set a rate"));
    // The number of windows is bounded for everyone together.
    constexpr int mostWindows = 20;
    if (std::ranges::count_if(context.state().all<Window>(), [&](const auto& entry) {
            return entry.second.live() && entry.second.owner == context.actor.name;
        }) >= mostWindows) {
        return forbidden(context, fmt::format("have more than {} windows", mostWindows));
    }
    return checkScope(context, command.scope);
}

Result<> check(const Context& context, const Pause& command) {
    HEADGATE_TRY(checkOnly(context, command, {command.scope, command.reason, command.span}, "drain"));
    return checkScope(context, command.scope);
}

Result<> check(const Context& context, const Resume& command) {
    HEADGATE_TRY(command.scope == context.actor.confinedTo && existingScope(context.state(), command.scope)
                     ? Result<>()
                     : checkScope(context, command.scope));
    auto pauses = context.state().controlsOn(*existingScope(context.state(), command.scope));
    std::erase_if(pauses, [](const Control* control) { return !control->pauses(); });
    if (!pauses.empty() && std::ranges::count(pauses, context.actor.name, &Control::owner) == 0) {
        return checkOwn(context, *pauses.front());
    }
    return checkOnly(context, command, {.scope = command.scope, .reason = command.reason}, "set a rate");
}

Result<> check(const Context& context, const RemoveWindow& command) {
    for (const auto& [id, window] : context.state().all<Window>()) {
        if (foldCase(window.name) == foldCase(command.name) && mayName(context, window)) {
            return window.owner == context.actor.name ? Result<>()
                                                      : forbidden(context, "remove someone else's window");
        }
    }
    return fail(Fault::NotFound, "There is no window named {}.", quote(command.name));
}

Result<> check(const Context& context, const EditSite& command) {
    const SiteFields& fields = command.site;
    HEADGATE_TRY(checkScope(context, Scope::site(fields.name)));
    const SiteFields allowed{.name = fields.name,
                             .parallelBranches = fields.parallelBranches,
                             .branches = fields.branches,
                             .follow = fields.follow,
                             .pushes = fields.pushes,
                             .previews = fields.previews,
                             .previewTitles = fields.previewTitles,
                             .teardown = fields.teardown,
                             .skipMarkers = fields.skipMarkers,
                             .overlap = fields.overlap};
    return checkOnly(
        context, fields, allowed,
        "change more of a site than its overlap, and which pushes and pull requests it builds or "
        "tears down");
}

Result<> check(const Context& context, const Rollback& command) {
    HEADGATE_TRY(checkScope(context, Scope::site(command.site)));
    HEADGATE_TRY(command.to ? checkBuild(context, *command.to) : Result<>());
    const Control* pin = pinOf(context.state(), *context.state().siteNamed(command.site), command.branch);
    return pin ? checkOwn(context, *pin) : Result<>();
}

Result<> check(const Context& context, const StartRollout& command) {
    const StartRollout allowed{.team = command.team,
                               .sites = command.sites,
                               .commit = command.commit,
                               .waves = command.waves,
                               .bake = command.bake,
                               .maxFailures = command.maxFailures,
                               .reason = command.reason};
    HEADGATE_TRY(checkOnly(context, command, allowed,
                           command.rate ? "set a rate" : "roll out to an app. Name the team, or its sites"));
    for (const std::string& site : command.sites) {
        HEADGATE_TRY(checkScope(context, Scope::site(site)));
    }
    return command.team.empty() ? Result<>() : checkScope(context, Scope::team(command.team));
}

Result<> check(const Context& context, const SteerRollout& command) {
    const auto rollout = visibleRollout(context.state(), context.actor.confinedTo, command.rollout);
    HEADGATE_TRY(rollout);
    return (*rollout)->owner == context.actor.name ? Result<>()
                                                   : forbidden(context, "steer someone else's rollout");
}

Result<> check(const Context& context, const Together& command) {
    for (const Command& part : command.commands) {
        HEADGATE_TRY(checkConfinement(context, part));
    }
    return {};
}

Result<> check(const Context& context, const Once& command) {
    return check(context, command.what);
}

} // namespace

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
    if (criteria.team && Scope::team(foldCase(*criteria.team)) != confinement) {
        return fail(existingTeam({}, *criteria.team).error());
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

Result<> checkConfinement(const Context& context, const Command& command) {
    return !context.actor.confined()
               ? Result<>()
               : std::visit([&](const auto& kind) { return check(context, kind); }, command.kind());
}

} // namespace headgate
