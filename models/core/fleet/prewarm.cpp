#include "models/core/base/text.h"
#include "models/core/fleet/passes.h"
#include "models/core/fleet/pools.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

/// One run of the pre-warm pass: refresh, shed, fill.
class PrewarmPass {
public:
    PrewarmPass(const Context& context, PassLog& log)
        : context_(context),
          state_(context.state()),
          log_(log),
          batch_(limitOf(state_, LimitKey::gateRate(Gate::Prewarm)).value),
          pools_(countPools(state_, context.now())) {
        findTurns();
    }

    std::string run() {
        refresh();
        for (const auto& [id, app] : state_.all<App>()) {
            if (app.policy.pool) {
                shed(app);
                fill(app);
            }
        }
        return fmt::format("Recorded {} and {}", counted(removals_, "removal"),
                           counted(log_.builds().size() - removals_, "creation"));
    }

private:
    /// An app's new builds follow its own waiting ones, and an app with none joins the current round. So
    /// apps alternate at the gate, however long one app's backlog is.
    void findTurns() {
        std::optional<std::int64_t> current;
        for (const auto& [site, queue] : state_.queues()) {
            const Instance* instance = state_.find(Instance::idOf(site));
            if (instance && !queue.bulk(Gate::Prewarm).empty()) {
                const std::int64_t turn = state_.at(queue.bulk(Gate::Prewarm).begin()->id).turn;
                nextTurns_[instance->app] = std::max(nextTurns_[instance->app], turn + 1);
                if (!obstacleOn(state_, state_.at(site), context_.now())) {
                    current = std::min(current.value_or(turn), turn);
                }
            }
        }
        currentTurn_ = current.value_or(0);
    }

    std::int64_t takeTurn(AppId app) {
        std::int64_t& next = nextTurns_[app];
        next = std::max(next, currentTurn_);
        return next++;
    }

    /// Says why the app could not make a new instance now, if it could not.
    [[nodiscard]] std::optional<std::string> cannotCreate(const App& app) const {
        if (!app.policy.prewarm) {
            return "Cannot be pre-warmed";
        }
        if (app.backingOff(context_.now())) {
            return "Backing off after failed creations";
        }
        return obstacleOn(state_, app.policy.backend, context_.now());
    }

    /// An instance chosen for removal can no longer be claimed, so none is chosen while it could not go.
    [[nodiscard]] std::optional<std::string> cannotRemove(SiteId site) const {
        if (batch_ == 0 || isPaused(state_, Scope::all()) || isPaused(state_, Scope::gate(Gate::Prewarm))) {
            return "Kept while pre-warming is paused";
        }
        return obstacleOn(state_, state_.at(site), context_.now());
    }

    void remove(SiteId site, std::string_view why) {
        const Instance& instance = state_.at(Instance::idOf(site));
        const BuildRequest ask{.site = site,
                               .branch = instance.branch,
                               .action = Action::Remove,
                               .source = Source::Prewarm,
                               .turn = takeTurn(instance.app)};
        if (const auto build = intake(context_, ask)) {
            log_.choose(*build, fmt::format("Remove {} ({})", state_.at(site).name, why));
            --pools_.at(instance.app).ready;
            ++removals_;
        }
    }

    std::set<std::pair<Time, SiteId>> findStale() {
        std::set<std::pair<Time, SiteId>> stale;
        for (const auto& [id, app] : state_.all<App>()) {
            if (pools_.at(id).stale == 0) {
                continue;
            }
            // What is removed must be replaceable.
            if (const auto why = !app.policy.pool   ? "No target set"
                                 : app.failures > 0 ? "Its creations are failing"
                                                    : cannotCreate(app)) {
                log_.leave("Not refreshed: " + foldCase(*why), app.name);
            } else {
                std::copy_n(state_.unclaimed(id).begin(), pools_.at(id).stale,
                            std::inserter(stale, stale.end()));
            }
        }
        return stale;
    }

    void refresh() {
        const int allowed = nextRefreshAt(state_, context_.now()) ? 0 : batch_;
        for (const auto& [createdAt, site] : findStale()) {
            const auto why = std::cmp_less(removals_, allowed) ? cannotRemove(site)
                                                               : "Stale, waiting for a later hour's batch";
            if (why) {
                log_.leave(*why, state_.at(site).name);
            } else {
                remove(site, "stale");
            }
        }
        if (removals_ > 0) {
            GateUse use = useOf(state_, Gate::Prewarm);
            use.window.record(context_.now(), gateWindow);
            context_.draft.put(std::move(use));
        }
    }

    /// Instances still being created make room only once they are ready, so claims never go short.
    void shed(const App& app) {
        const int excess = std::max(0, pools_.at(app.id).ready - *app.policy.pool);
        const auto oldest = state_.unclaimed(app.id).begin();
        for (const auto& [createdAt, site] : std::vector(oldest, std::next(oldest, excess))) {
            if (const auto why = cannotRemove(site)) {
                log_.leave(*why, state_.at(site).name);
            } else {
                remove(site, "above its pool's target");
            }
        }
    }

    /// Finds out whether creations work again, without making another project.
    void retryOneCreation(const App& app) {
        if (pools_.at(app.id).creating > 0) {
            return;
        }
        const Instance* triedLongestAgo = nullptr;
        for (const auto& [id, instance] : state_.all<Instance>()) {
            if (instance.app == app.id && instance.status == InstanceStatus::Failed && instance.creation &&
                !instance.lastDeployedAt && !instance.claimedAt && !instance.foreign &&
                state_.queue(instance.site()).empty() &&
                (!triedLongestAgo || instance.creation < triedLongestAgo->creation)) {
                triedLongestAgo = &instance;
            }
        }
        if (!triedLongestAgo) {
            return;
        }
        const SiteId site = triedLongestAgo->site();
        if (const auto build = intake(context_, {.site = site,
                                                 .branch = triedLongestAgo->branch,
                                                 .action = Action::Create,
                                                 .source = Source::Prewarm,
                                                 .retryOf = triedLongestAgo->creation,
                                                 .turn = takeTurn(app.id)})) {
            log_.choose(*build, fmt::format("Try again to create {}", state_.at(site).name));
        }
    }

    void fill(const App& app) {
        const int shortfall = *app.policy.pool - pools_.at(app.id).size();
        if (shortfall <= 0) {
            return;
        }
        if (const auto why = cannotCreate(app)) {
            log_.leave("Not filled: " + foldCase(*why), app.name);
            return;
        }
        const Pool& pool = pools_.at(app.id);
        const int room = app.failures > 0 ? mostFailedInstances - pool.failed - pool.creating : batch_;
        if (room <= 0) {
            log_.leave("Not filled: its creations keep failing", app.name);
            retryOneCreation(app);
        }
        for (int i = 0; i < std::min({shortfall, batch_, room}); ++i) {
            if (const auto build = createInstance(context_, app.id, Source::Prewarm, takeTurn(app.id))) {
                // The instance is not named, because a preview could not foretell the
                // random part of its name.
                log_.choose(*build, fmt::format("Create an instance of {}", app.name));
            }
        }
        if (shortfall > batch_) {
            log_.leave(fmt::format("Still short after this pass's {} per app", batch_), app.name);
        }
    }

    const Context& context_;
    const State& state_;
    PassLog& log_;
    int batch_;
    std::map<AppId, Pool> pools_;
    std::map<AppId, std::int64_t> nextTurns_;
    std::int64_t currentTurn_ = 0;
    std::size_t removals_ = 0;
};

} // namespace

std::string runPrewarmPass(const Context& context, PassLog& log) {
    return PrewarmPass(context, log).run();
}

} // namespace headgate
