#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// An app's instances, counted.
struct Pool {
    int ready = 0;
    int creating = 0; ///< An instance that is being created for a claim is not counted here, but as claimed.
    int stale = 0;    ///< This many of the ready instances are stale.
    int claimed = 0;
    int removing = 0;
    int failed = 0;

    [[nodiscard]] int size() const { return ready + creating; }

    bool operator==(const Pool&) const = default;
};

/// Counts every app's pool. It looks at every instance once.
std::map<AppId, Pool> countPools(const State& state, Time now);

/// What an app's instances run.
struct AppReleases {
    int failing = 0;
    /// Instances whose commit is not known are counted under the empty text.
    std::map<std::string, int> commits;

    /// Lists the commits, the commonest first, as in "15 on 7c1e9aa · 285 on 2b90d41".
    [[nodiscard]] std::string describe() const;
};

/// Counts the commits that each app's instances run. It looks at every instance once.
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

/// Counts, for each app, the creations that claims asked for and that have not started.
std::map<AppId, int> countWaitingClaims(const State& state);

/// Whether an unclaimed instance is fit to hand to a customer, now or once its build has ended.
bool isSound(const State& state, const Instance& instance);

/// Makes a new instance and records its `create` build.
Result<BuildId> createInstance(const Context& context, AppId app, Source source, std::int64_t turn = 0);

/// Returns when the pre-warm pass may refresh its next batch, or nothing if it may do so now.
std::optional<Time> nextRefreshAt(const State& state, Time now);

} // namespace headgate
