#include "models/core/access/confinement.h"
#include "models/core/access/rights.h"
#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/wanted.h"
#include "models/core/releases/reverts.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/target_builds.h"
#include "models/core/state/repositories.h"

#include <ranges>

namespace headgate {

namespace {

bool isBuilding(const Build& build, const std::string& commit) {
    return build.inProgress() && build.action == Action::Deploy && build.source != Source::External &&
           isSameCommit(build.commit.empty() ? build.headAtStart.str() : build.commit, commit);
}

/// Returns the names of a commit: first its hash, if that is known, and then the tags that turned out to be
/// it.
std::vector<std::string> namesOf(const Context& context, const std::string& commit) {
    const State& state = context.state();
    std::set<std::pair<std::string, std::string>> tags; // Each with its hash.
    for (const auto& [id, environment] : state.all<Environment>()) {
        if (environment.fate == Fate::Met && environment.wish == Wish::Commit &&
            !isHash(environment.wantedCommit) && isHash(environment.liveCommit()) &&
            isWithin(state, context.actor.confinedTo, environment.site)) {
            tags.emplace(environment.wantedCommit, environment.liveCommit());
        }
    }
    std::vector names{commit};
    for (const auto& [tag, hash] : tags) {
        if (tag == commit) {
            names.insert(names.begin(),
                         hash); // One tag may stand for a commit in each of several repositories.
        } else if (isSameCommit(hash, commit)) {
            names.push_back(tag);
        }
    }
    return names;
}

/// Returns the environments in scope that have the commit live, wanted, half deployed or under way.
std::vector<Id<Environment>> environmentsWith(const Context& context, const Scope& scope,
                                              const std::string& commit) {
    const State& state = context.state();
    const auto inScope = [&](SiteId id) {
        const Site& site = state.at(id);
        return !site.removed && isWithin(context.actor.confinedTo, site) &&
               scope.covers({site.name, site.backend, std::nullopt, state.teamOf(id).name});
    };
    std::set<Id<Environment>> found;
    for (const auto& [id, build] : state.all<Build>()) {
        const bool waits =
            build.waiting() && build.action == Action::Deploy && isSameCommit(build.commit, commit);
        if ((waits || isBuilding(build, commit)) && inScope(build.site)) {
            found.insert(keepEnvironment(context.draft, build.site, build.branch).id);
        }
    }
    for (const auto& [id, environment] : state.all<Environment>()) {
        const Deployment* live = presumedLive(environment);
        if (((live && isSameCommit(live->commit, commit)) || isSameCommit(environment.wantedCommit, commit) ||
             isSameCommit(environment.halfDeployedCommit, commit)) &&
            environment.live() && environment.wish != Wish::Gone && inScope(environment.site)) {
            found.insert(id);
        }
    }
    return {found.begin(), found.end()};
}

/// Cancels the rollouts that would carry the commit on. Their holds stay.
Result<> cancelRolloutsOf(const Context& context, SiteId site, const std::string& commit,
                          const std::string& reason, std::vector<std::string>& notes) {
    const State& state = context.state();
    for (const RolloutTarget* target : targetsOf(state, site)) {
        const Rollout& rollout = state.at(target->rollout);
        if (rollout.endedAt || rollout.state == RolloutState::Reverting ||
            !isSameCommit(commitFor(state, *target), commit)) {
            continue;
        }
        if (context.actor.confined() && rollout.owner != context.actor.name) {
            return fail(Fault::Conflict, "Someone else's rollout of that commit covers {}.",
                        state.at(site).name);
        }
        HEADGATE_TRY(handle(context, SteerRollout{rollout.id, RolloutAction::Cancel, reason}));
        notes.push_back(fmt::format("It cancels rollout {} ({}).", rollout.id.value, titleOf(rollout)));
    }
    return {};
}

/// Rejects the commit in one environment, and stops its deploys. Returns the commit to go back to, which is
/// empty if that is not known. There is none if the bad commit has not reached the site.
std::optional<std::string> leaveCommit(const Context& context, Id<Environment> id,
                                       const std::string& commit) {
    const State& state = context.state();
    const Environment& environment = context.draft.edit(id, [&](Environment& each) { reject(each, commit); });
    const Deployment* live = presumedLive(environment);
    const bool isLive = live && isSameCommit(live->commit, commit);
    bool reached = isLive || isSameCommit(environment.halfDeployedCommit, commit);
    for (const Build* build : unfinishedOn(state, environment.site, environment.name)) {
        if (!isBuilding(*build, commit)) {
            continue;
        }
        reached = reached || mayHaveChangedTheSite(*build);
        if (serves(environment, *build)) { // A wish for the head has no hash by which it could be rejected.
            context.draft.edit(id, [](Environment& wanted) { wanted.fate = Fate::Rejected; });
        }
        if (build->publishing != Publishing::Granted) { // A publish step that has begun is not cut short.
            context.draft.edit(build->id, [&](Build& stopping) {
                stopping.stop = Stop::Cancel;
                stopping.stopAt = stopping.stopAt.value_or(context.now());
                stopping.message = "Its commit is being rolled back.";
            });
        }
    }
    const Deployment* to = isLive ? earlierDeployment(environment) : live;
    return reached ? std::optional(to ? to->commit.str() : "") : std::nullopt;
}

bool willGoBack(const State& state, const RolloutTarget& target) {
    return !target.earlierCommit.empty() && whyPassedOver(state, target.site, target.branch).empty();
}

void describeDestinations(const State& state, const std::vector<RolloutTarget>& targets,
                          std::vector<std::string>& notes) {
    constexpr std::size_t mostCommits = 20;
    constexpr std::size_t mostNamed = 5;
    std::map<std::string_view, std::vector<const RolloutTarget*>> byCommit;
    for (const RolloutTarget& target : targets) {
        if (willGoBack(state, target)) {
            byCommit[target.earlierCommit].push_back(&target);
        }
    }
    for (const auto& [commit, group] : byCommit | std::views::take(mostCommits)) {
        std::vector<std::string> names;
        for (const RolloutTarget* target : group | std::views::take(mostNamed)) {
            names.push_back(fmt::format("{} · {}", state.at(target->site).name, target->branch));
        }
        notes.push_back(fmt::format("Back to {} ({}): {}",
                                    describeCommit(state, group.front()->site, std::string(commit)),
                                    group.size(), listed(names, group.size())));
    }
    if (byCommit.size() > mostCommits) {
        notes.push_back(
            fmt::format("The rest go back to {}.", counted(byCommit.size() - mostCommits, "other commit")));
    }
}

} // namespace

Result<Outcome> handle(const Context& context, const RollbackFrom& command) {
    const State& state = context.state();
    HEADGATE_TRY(checkNotEmpty("The commit", command.commit));
    HEADGATE_TRY(checkCommit(command.commit));
    const auto scope = existingScope(state, command.scope);
    HEADGATE_TRY(scope);
    const std::vector<std::string> names = namesOf(context, command.commit);
    std::map<Id<Environment>, std::vector<std::string>> environments;
    for (const std::string& name : names) {
        for (const Id<Environment> id : environmentsWith(context, *scope, name)) {
            environments[id].push_back(name);
        }
    }
    if (environments.empty()) {
        return fail(Fault::NotFound, "No environment{} has {} live or wanted.{}",
                    scope->kind == ScopeKind::All ? "" : " of " + describe(*scope), quote(command.commit),
                    command.commit.size() < shortestHash ? " Give at least seven digits of its hash." : "");
    }
    HEADGATE_TRY(checkReason(command.reason, "roll back"));
    std::vector<std::string> notes;
    std::vector<RolloutTarget> targets;
    for (const auto& [id, itsNames] : environments) {
        std::optional<std::string> to;
        for (const std::string& name : itsNames) {
            HEADGATE_TRY(cancelRolloutsOf(context, state.at(id).site, name, command.reason, notes));
            const auto earlier = leaveCommit(context, id, name);
            to = to ? to : earlier;
        }
        if (to) {
            targets.push_back({.site = state.at(id).site,
                               .branch = state.at(id).name,
                               .commit = itsNames.front() == names.front() ? "" : itsNames.front(),
                               .state = TargetState::Succeeded,
                               .touched = true,
                               .earlierCommit = std::move(*to)});
        }
    }
    const auto going =
        std::ranges::count_if(targets, [&](const RolloutTarget& each) { return willGoBack(state, each); });
    const std::string bad = describeCommit(state, state.at(environments.begin()->first).site, command.commit);
    describeDestinations(state, targets, notes);
    std::optional<RolloutId> revert;
    if (!targets.empty()) {
        revert = context.draft
                     .put(Rollout{.name = counted(targets.size(), "environment"),
                                  .commit = names.front(),
                                  .waves = 1,
                                  .owner = context.actor.name,
                                  .reason = plainLine(trimmed(command.reason)),
                                  .startedAt = context.now(),
                                  .order = state.nextId<Request>().value,
                                  .state = RolloutState::Reverting,
                                  .holding = false,
                                  .onlyReverts = true})
                     .id;
        for (RolloutTarget& target : targets) {
            target.rollout = *revert;
            context.draft.put(std::move(target));
        }
        std::ranges::move(outlookOfRevert(context, state.at(*revert)), std::back_inserter(notes));
    }
    notes.emplace_back("It pins nothing, so the next push deploys.");
    Outcome outcome = context.audited(
        {.action = "rollback-from",
         .scope = *scope,
         .summary = fmt::format("Rejected {} in {}{}", bad, counted(environments.size(), "environment"),
                                revert ? fmt::format(", and rollout {} takes {} back", revert->value, going)
                                       : ", and it is live in none of them"),
         .reason = command.reason});
    outcome.notes = std::move(notes);
    outcome.rollout = revert;
    return outcome;
}

Result<> permit(const Context& context, const RollbackFrom& command) {
    // Without a scope, it takes the token's own sites.
    return command.scope == Scope::all() ? Result<>() : checkOwnScope(context, command.scope);
}

} // namespace headgate
