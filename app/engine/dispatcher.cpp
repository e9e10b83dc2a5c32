#include "app/engine/dispatcher.h"

#include "models/core/limits.h"

namespace headgate {

bool Dispatcher::answersFor(const State& state, const Build& build, bool leading) const {
    // A leader elsewhere cannot see the child processes of this data folder.
    return build.inProgress() &&
           (leading || (build.node == self_.node && state.lease.holder.node != self_.node));
}

void Dispatcher::sync(const State& state, bool leading, const Identity& identity,
                      std::chrono::steady_clock::time_point readAt) {
    if (std::exchange(leading_, leading) != leading) {
        builders_.lead(leading, identity.database);
    }
    std::erase_if(told_, [&](const auto& entry) {
        const Build* build = state.find(entry.first);
        const bool over =
            !build || !answersFor(state, *build, leading) || build->attempt != entry.second.attempt;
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
        const bool paused = !build.forced && !state.all<Control>().empty() &&
                            std::ranges::any_of(scopesOf(state, build),
                                                [&](const Scope& scope) { return isPaused(state, scope); });
        const Told now{build.attempt, build.stop, leading, paused};
        const auto [told, unseen] = told_.try_emplace(id, now);
        if (!unseen && told->second == now) {
            continue;
        }
        told->second = now;
        const Instance* instance = state.find(Instance::idOf(build.site));
        builders_.follow({.build = build,
                          .site = state.at(build.site).name,
                          .app = instance ? state.at(instance->app).name : "",
                          .backendKind = state.backendNamed(build.backend)->kind,
                          .database = identity.database,
                          .callbackKey = identity.callbackKey,
                          .fresh = unseen && leading && build.term == state.lease.term,
                          .sendBy = readAt + 2 * leaseLength,
                          .leading = leading,
                          .paused = paused});
    }
}

} // namespace headgate
