#include "models/simulation/replay.h"

#include "models/core/scheduling/intake.h"
#include "models/core/state/limits.h"

#include <numeric>

namespace headgate {

namespace {

constexpr std::size_t none = SIZE_MAX;

/// FIFO needs no rules of its own: it is one site without a cap, on which every request has its own branch.
State stateFor(const Trace& trace, const Policy& policy) {
    State state;
    Draft draft(state, {});
    draft.put(Backend{.name = "simulated", .configured = true});
    for (const std::string& name : policy.fifo ? std::vector<std::string>{"all"} : trace.sites()) {
        draft.put(Site{.name = name,
                       .backend = "simulated",
                       .parallelBranches = policy.parallelBranches || policy.parallelSites.contains(name)});
    }
    for (const auto& [key, value] : policy.limits) {
        if (key.limitKind != LimitKind::WaitingLimit &&
            (!policy.fifo || key.limitKind == LimitKind::GlobalCap)) {
            const Site* site = key.scope.kind == ScopeKind::Site ? state.siteNamed(key.scope.name) : nullptr;
            draft.put(Setting{.limitKind = key.limitKind,
                              .scope = site ? Scope::site(site->name) : key.scope,
                              .value = value});
        }
    }
    // A replay tells how long each request would wait, so none is refused.
    draft.put(Setting{.limitKind = LimitKind::WaitingLimit, .value = unlimited});
    if (policy.fifo) {
        draft.put(Setting{.limitKind = LimitKind::SiteCap, .value = unlimited});
    }
    draft.keep();
    return state;
}

class Replayer {
public:
    Replayer(const Trace& trace, const Policy& policy)
        : trace_(trace),
          items_(trace.items()),
          fifo_(policy.fifo),
          state_(stateFor(trace, policy)),
          earlier_(items_.size(), none),
          latest_(items_.size() + 1, none),
          bySite_(trace.sites().size()) {}

    Replay run(const Cancelled& cancelled, const RequestWatcher& watcher) && {
        std::vector<std::size_t> order(items_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [this](std::size_t item) { return items_[item].at; });
        result_.from = order.empty() ? Time() : items_[order.front()].at;

        VirtualRun run(state_, result_.from, VirtualRun::Mode::Keep,
                       [this](const Build& build) { return start(build); });
        for (auto next = order.begin(); !(cancelled && cancelled());) {
            const auto event = run.nextEvent();
            if (next != order.end() && (!event || items_[*next].at < event)) {
                BuildId build;
                run.step(items_[*next].at, [&](const Context& context) { build = request(context, *next); });
                if (watcher) {
                    watcher(state_, run.now(), *next, build);
                }
                ++next;
            } else if (event) {
                run.step(*event);
            } else {
                break;
            }
            result_.curve.add(run.now(), state_.load());
        }

        for (std::size_t site = 0; site < bySite_.size(); ++site) {
            bySite_[site].first.name = trace_.sites()[site];
        }
        result_.summarise(std::move(bySite_));
        result_.interactiveWaits = Waits::of(std::move(interactive_));
        result_.builds = result_.starts.size();
        result_.clearsAt = result_.unserved == 0 ? result_.clearsAt : std::nullopt;
        return std::move(result_);
    }

private:
    BuildId request(const Context& context, std::size_t index) {
        const Trace::Item& item = items_[index];
        ++bySite_[item.site].first.requests;
        const auto build =
            intake(context, fifo_ ? BuildRequest{.site = {1}, .branch = std::to_string(index)}
                                  : BuildRequest{.site = {static_cast<std::int64_t>(item.site) + 1},
                                                 .branch = item.branch,
                                                 .source = item.source});
        if (build) {
            earlier_[index] = std::exchange(latest_.at(static_cast<std::size_t>(build->value)), index);
        }
        return build.value_or(BuildId{});
    }

    Duration start(const Build& build) {
        const std::size_t last = latest_.at(static_cast<std::size_t>(build.id.value));
        for (std::size_t index = last; index != none; index = earlier_[index]) {
            const Trace::Item& item = items_[index];
            bySite_[item.site].second.push_back(*build.startedAt - item.at);
            if (!gateOf(item.source)) {
                interactive_.push_back(*build.startedAt - item.at);
            }
        }
        result_.starts.push_back({build.id, last, *build.startedAt});
        result_.clearsAt = build.startedAt;
        return items_[last].duration;
    }

    const Trace& trace_;
    const std::vector<Trace::Item>& items_;
    bool fifo_;
    State state_;
    std::vector<std::size_t> earlier_; ///< By item: the one before it that the same build serves.
    std::vector<std::size_t> latest_;  ///< By build id: the last item that it serves.
    std::vector<std::pair<SimulationResult::OfSite, std::vector<Duration>>> bySite_;
    std::vector<Duration> interactive_;
    Replay result_;
};

} // namespace

Policy Policy::of(const State& state) {
    Policy policy;
    for (const auto& [id, setting] : state.all<Setting>()) {
        const LimitKey key{setting.limitKind, setting.scope};
        if (const Limit limit = limitOf(state, key); !limit.inherited && limit.value != unlimited) {
            policy.limits[key] = limit.value;
        }
    }
    for (const auto& [id, site] : state.all<Site>()) {
        if (site.parallelBranches) {
            policy.parallelSites.insert(site.name);
        }
    }
    return policy;
}

Replay replay(const Trace& trace, const Policy& policy, const Cancelled& cancelled,
              const RequestWatcher& watcher) {
    return Replayer(trace, policy).run(cancelled, watcher);
}

} // namespace headgate
