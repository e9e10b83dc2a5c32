#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// An app's instances, counted.
struct Pool {
    int ready = 0;
    int creating = 0; ///< For the pool; one that is being created for a claim counts as claimed.
    int stale = 0;    ///< Of the ready ones.
    int claimed = 0;
    int removing = 0;
    int failed = 0;

    [[nodiscard]] int size() const { return ready + creating; }

    bool operator==(const Pool&) const = default;
};

/// Looks at every instance once.
std::map<AppId, Pool> countPools(const State& state, Time now);

/// What an app's instances run.
struct AppReleases {
    int failing = 0;
    std::map<std::string, int> commits; ///< The empty one stands for those that are not known.

    /// "15 on 7c1e9aa · 285 on 2b90d41", the commonest first.
    [[nodiscard]] std::string describe() const;
};

/// Looks at every instance once.
std::map<AppId, AppReleases> countReleases(const State& state);

bool isStale(const App& app, const Instance& instance, Time now);

/// The unclaimed instances that pools above their targets will lose.
std::set<SiteId> surplusOf(const State& state, Time now);

/// Refuses a change that adds to the surplus, unless it is confirmed. Either way the instances are listed.
Result<> checkShedding(const Context& context, const std::set<SiteId>& surplusBefore, bool confirmed,
                       Outcome& outcome);

/// Past this many failed instances, an app whose creations keep failing gets no new ones.
constexpr int mostFailedInstances = 20;

/// Past this many waiting creations, an app's claims are refused.
constexpr int mostWaitingClaims = 100;

/// By app, the creations that claims asked for and that have not started.
std::map<AppId, int> countWaitingClaims(const State& state);

/// Whether an unclaimed instance is fit to hand to a customer, now or once its build has ended.
bool isSound(const State& state, const Instance& instance);

/// Makes a new instance and records its `create` build.
Result<BuildId> createInstance(const Context& context, AppId app, Source source, std::int64_t turn = 0);

/// When the pre-warm pass may refresh its next batch; none if it may now.
std::optional<Time> nextRefreshAt(const State& state, Time now);

} // namespace headgate
