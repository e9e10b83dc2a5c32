#include "app/engine/dispatcher.h"

#include "models/core/base/text.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

Ownership ownershipOf(const Instance* instance) {
    if (instance && instance->foreign) {
        return Ownership::Foreign;
    }
    return instance && instance->creation && !instance->lastDeployedAt ? Ownership::Unproven
                                                                       : Ownership::Ours;
}

bool mustNotBeSentAgain(const State& state, const Build& build) {
    if (std::ranges::any_of(state.flaws(),
                            [&](const auto& entry) { return entry.second.build == build.id; })) {
        return true;
    }
    return !state.all<Control>().empty() &&
           (isHeldByRestore(state, build) ||
            (!build.forced && std::ranges::any_of(scopesOf(state, build), [&](const Scope& scope) {
                return isPaused(state, scope);
            })));
}

std::vector<Variable> storedVariablesOf(const State& state, const Build& build) {
    std::vector<Variable> copies;
    for (const Variable* variable : variablesFor(state, state.at(build.site), build.branch)) {
        copies.push_back(*variable);
    }
    return copies;
}

} // namespace

void Dispatcher::stopSending() {
    if (std::exchange(allowedUntil_, std::nullopt)) {
        builders_.allowSending({}, 0ms);
    }
}

bool Dispatcher::answersFor(const State& state, const Build& build, bool leading) const {
    // A leader elsewhere cannot see the child processes of this data folder.
    return build.inProgress() &&
           (leading || (build.node == self_.node && state.lease.holder.node != self_.node));
}

void Dispatcher::sync(const State& state, Time now, bool leading, const Identity& identity,
                      std::chrono::steady_clock::time_point readAt) {
    if (!leading) {
        stopSending();
    }
    if (std::exchange(leading_, leading) != leading) {
        builders_.lead(leading, identity.database);
    }
    std::erase_if(told_, [&](const auto& entry) {
        const Build* build = state.find(entry.first);
        const bool over = !build || !answersFor(state, *build, leading) ||
                          build->attempt != entry.second.attempt || build->tag != entry.second.tag;
        if (over) {
            builders_.drop(entry.first);
        }
        return over;
    });

    for (const BuildId id : state.inProgress()) {
        const Build& build = state.at(id);
        if (!answersFor(state, build, leading)) {
            continue;
        }
        const bool paused = mustNotBeSentAgain(state, build);
        const Told latest{build.attempt,
                          build.tag,
                          build.stop,
                          leading,
                          paused,
                          state.lease.term,
                          build.publishing == Publishing::Granted};
        const auto [told, unseen] = told_.try_emplace(id, latest);
        if (!unseen && told->second == latest) {
            continue;
        }
        told->second = latest;

        const Instance* instance = state.find(Instance::idOf(build.site));
        const Site& site = state.at(build.site);
        const PullRequest* pull = pullRequestOf(state, site, build.branch);
        const Forge* forge =
            state.all<Forge>().empty() ? nullptr : forgeOf(state, foldCase(repositoryOf(state, site)));
        builders_.follow({.build = build,
                          .site = site.nameOnPlatform(),
                          .app = instance ? state.at(instance->app).name : "",

                          .database = identity.database,
                          .callbackKey = identity.callbackKey,
                          .fresh = unseen && leading && build.term == state.lease.term,
                          .ownership = ownershipOf(instance),
                          .leading = leading,
                          .term = state.lease.term,
                          .paused = paused,
                          .repository = repositoryOf(state, site),
                          .pullRequest = pull ? std::optional(*pull) : std::nullopt,
                          .repositoryUrl = site.repositoryUrl,
                          .forge = forge ? forge->name : "",
                          .ref = refOf(state, site, build.branch),
                          .production = build.branch == productionBranchOf(state, site),
                          .root = rootOf(state, site),
                          .paths = pathsOf(state, site),
                          .stored = storedVariablesOf(state, build)});
    }
    // Last, so that the back ends have heard of what was decided while they could not send.
    if (leading && std::exchange(allowedUntil_, state.lease.expiresAt) != state.lease.expiresAt) {
        builders_.allowSending(readAt, state.lease.expiresAt - now);
    }
}

} // namespace headgate
