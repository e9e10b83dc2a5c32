#include "models/core/fleet/pools.h"

#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/controls/restores.h"
#include "models/core/environments/live.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/limits.h"

#include <fmt/ranges.h>

namespace headgate {

namespace {

bool awaitsAVerdict(const State& state, const Instance& instance) {
    const Environment* environment = state.releases().assessments.empty()
                                         ? nullptr
                                         : environmentOf(state, instance.site(), instance.branch);
    return environment && environment->verdict() == CheckVerdict::Checking;
}

} // namespace

bool isStale(const App& app, const Instance& instance, Time now) {
    return instance.status == InstanceStatus::Unclaimed && app.policy.refreshDays &&
           now - instance.createdAt >= std::chrono::days(*app.policy.refreshDays);
}

std::map<AppId, Pool> countPools(const State& state, Time now) {
    std::map<AppId, Pool> pools;
    for (const auto& [id, app] : state.all<App>()) {
        pools.emplace_hint(pools.end(), id, Pool{});
    }
    for (const auto& [id, instance] : state.all<Instance>()) {
        Pool& pool = pools.at(instance.app);
        switch (instance.status) {
        case InstanceStatus::Unclaimed:
            ++(awaitsAVerdict(state, instance) ? pool.creating : pool.ready);
            pool.stale += isStale(state.at(instance.app), instance, now) ? 1 : 0;
            break;
        case InstanceStatus::Creating:
            ++(instance.pooled() ? pool.creating : pool.claimed);
            break;
        case InstanceStatus::Claimed:
            ++pool.claimed;
            break;
        case InstanceStatus::Removing:
            ++pool.removing;
            break;
        case InstanceStatus::Failed:
            ++pool.failed;
            break;
        case InstanceStatus::Removed:
            break;
        }
    }
    return pools;
}

std::map<AppId, AppReleases> countReleases(const State& state) {
    std::map<AppId, AppReleases> all;
    for (const auto& [id, instance] : state.all<Instance>()) {
        if (const Environment* branch = environmentOf(state, instance.site(), instance.branch);
            instance.deployed()) {
            AppReleases& releases = all[instance.app];
            releases.failing += branch && branch->failing() ? 1 : 0;
            ++releases.commits[branch ? branch->liveCommit() : ""];
        }
    }
    return all;
}

std::string AppReleases::describe() const {
    constexpr std::size_t mostNamed = 3;
    std::map<std::string, int> byName;
    for (const auto& [commit, count] : commits) {
        byName[commit.empty() ? "unknown" : "on " + shortCommit(commit)] += count;
    }
    std::vector<std::pair<std::string, int>> ranked(byName.begin(), byName.end());
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, int>::second);
    std::vector<std::string> parts;
    int others = 0;
    for (const auto& [name, count] : ranked) {
        if (parts.size() < mostNamed) {
            parts.push_back(fmt::format("{} {}", count, name));
        } else {
            others += count;
        }
    }
    return fmt::format("{}{}", fmt::join(parts, " · "),
                       others > 0 ? fmt::format(" · {} on others", others) : "");
}

std::set<SiteId> surplusOf(const State& state, Time now) {
    std::set<SiteId> surplus;
    for (const auto& [app, pool] : countPools(state, now)) {
        int excess = pool.size() - state.at(app).policy.pool.value_or(pool.size());
        for (auto oldest = state.unclaimed(app).begin(); excess > 0 && oldest != state.unclaimed(app).end();
             ++oldest, --excess) {
            surplus.insert(oldest->second);
        }
    }
    return surplus;
}

Result<> checkShedding(const Context& context, const std::set<SiteId>& surplusBefore, bool confirmed,
                       Outcome& outcome) {
    std::vector<std::string> names;
    for (const SiteId site : surplusOf(context.state(), context.now())) {
        if (!surplusBefore.contains(site)) {
            names.push_back(context.state().at(site).name);
        }
    }
    if (!names.empty() && !confirmed) {
        return fail(
            Fault::Conflict,
            "Nothing changed: a pool would be above its target, and the pre-warm pass would destroy {}: {}. "
            "Raise the target, or confirm this (--yes on the command line).",
            counted(names.size(), "unclaimed instance"), listed(names));
    }
    outcome.shed = std::move(names);
    return {};
}

std::map<AppId, int> countWaitingClaims(const State& state) {
    std::map<AppId, int> counts;
    for (const BuildId id : state.claimCreations()) {
        if (const Build& build = state.at(id); build.waiting()) {
            ++counts[state.at(Instance::idOf(build.site)).app];
        }
    }
    return counts;
}

bool isSound(const State& state, const Instance& instance) {
    return !instance.lastDeployFailed && !awaitsAVerdict(state, instance) &&
           !isHeldByRestore(state, instance);
}

Result<BuildId> createInstance(const Context& context, AppId app, Source source, std::int64_t turn) {
    // A database that has lost its last commits counts the same serial numbers again.
    const std::int64_t salt = context.draft.salt;
    const std::string randomPart = salt != 0 ? fmt::format("-{:06x}", salt & 0xffffff) : "";
    std::string name;
    const App& from = context.draft.edit(app, [&](App& numbered) {
        do {
            name = fmt::format("{}-{}{}", slugOf(numbered.name, "instance"), ++numbered.serial, randomPart);
        } while (context.state().siteNamed(name));
    });
    const SiteId site = context.draft.put(Site{.name = name, .backend = from.policy.backend}).id;
    context.draft.put(
        Instance{.id = Instance::idOf(site),
                 .app = app,
                 .status = InstanceStatus::Creating,
                 .branch = from.policy.branch,
                 .createdAt = context.now(),
                 .claimedAt = source == Source::Claim ? std::optional(context.now()) : std::nullopt});
    return intake(context, {.site = site,
                            .branch = from.policy.branch,
                            .action = Action::Create,
                            .source = source,
                            .turn = turn});
}

std::optional<Time> nextRefreshAt(const State& state, Time now) {
    const auto opening = useOf(state, Gate::Prewarm).window.opensAt(1, gateWindow);
    return opening > now ? opening : std::nullopt;
}

} // namespace headgate
