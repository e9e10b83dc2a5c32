#include "models/simulation/replay.h"

#include "models/core/scheduling/intake.h"
#include "models/core/state/limits.h"
#include "models/simulation/forecast.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <numeric>

namespace headgate {

namespace {

constexpr std::size_t none = SIZE_MAX;

/// FIFO needs no rules of its own: it is one site without a cap, on which every request has its own branch.
State stateFor(const Trace& trace, const Policy& policy) {
    State state;
    Draft draft(state, {});
    draft.put(Backend{.name = "simulated", .configured = true});
    draft.put(Backend{.name = "publishing", .configured = true, .publishes = true});
    for (const std::string& name : policy.fifo ? std::vector<std::string>{"all"} : trace.sites()) {
        const Policy::OfSite own = policy.sites.contains(name) ? policy.sites.at(name) : Policy::OfSite{};
        const Overlap overlap = policy.overlap.value_or(own.overlap);
        draft.put(Site{.name = name,
                       .backend = overlap == Overlap::Ordered ? "publishing" : "simulated",
                       .overlap = overlap,
                       .team = own.team});
    }
    for (const Window& window : policy.fifo ? std::vector<Window>() : policy.windows) {
        draft.put(window);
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

/// Times each request until it, or a newer commit of its branch, is published.
class LiveTimes {
public:
    /// `order` has the items as they will be requested.
    LiveTimes(const std::vector<Trace::Item>& items, const std::vector<std::size_t>& order)
        : items_(items), earlier_(items.size(), none), toLive_(items.size()) {
        boost::unordered_flat_map<std::pair<std::size_t, std::string>, std::size_t> latest;
        for (const std::size_t item : order) {
            earlier_[item] = std::exchange(
                latest.try_emplace({items[item].site, items[item].branch}, none).first->second, item);
        }
    }

    void published(std::size_t item, Time now) {
        stale_ += toLive_[item] ? 1 : 0;
        for (; item != none && !toLive_[item]; item = earlier_[item]) {
            toLive_[item] = now - items_[item].at;
        }
    }

    void addTo(SimulationResult& result, const Trace& trace) const {
        const auto busiest =
            result.sites.empty()
                ? none
                : static_cast<std::size_t>(std::ranges::find(trace.sites(), result.sites.front().name) -
                                           trace.sites().begin());
        std::vector<Duration> all;
        std::vector<Duration> others;
        for (std::size_t item = 0; item < items_.size(); ++item) {
            if (toLive_[item]) {
                all.push_back(*toLive_[item]);
            }
            if (toLive_[item] && items_[item].site != busiest) {
                others.push_back(*toLive_[item]);
            }
        }
        result.toLive = Waits::of(std::move(all));
        result.othersToLive = Waits::of(std::move(others));
        result.stalePublishes = stale_;
    }

private:
    const std::vector<Trace::Item>& items_;
    std::vector<std::size_t> earlier_; ///< By item: the one before it on its branch.
    std::vector<std::optional<Duration>> toLive_;
    std::size_t stale_ = 0;
};

std::vector<std::size_t> inOrderOfTime(const std::vector<Trace::Item>& items) {
    std::vector<std::size_t> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    if (!std::ranges::is_sorted(items, {}, &Trace::Item::at)) {
        std::ranges::stable_sort(order, {}, [&](std::size_t item) { return items[item].at; });
    }
    return order;
}

class Replayer {
public:
    Replayer(const Trace& trace, const Policy& policy)
        : trace_(trace),
          items_(trace.items()),
          fifo_(policy.fifo),
          zoneOffset_(policy.zoneOffset),
          order_(inOrderOfTime(items_)),
          live_(items_, order_),
          state_(stateFor(trace, policy)),
          earlier_(items_.size(), none),
          latest_(items_.size() + 1, none),
          waits_(items_.size()) {}

    Replay run(const Cancelled& cancelled, const RequestWatcher& watcher) && {
        result_.from = order_.empty() ? Time() : items_[order_.front()].at;

        VirtualRun run(
            state_, result_.from, VirtualRun::Mode::Replay,
            [this](const Build& build) { return start(build); }, zoneOffset_);
        run.onPublish = [&](const Build& build) {
            live_.published(latest_.at(static_cast<std::size_t>(build.id.value)), run.now());
        };
        // Windows go on opening after the last build.
        const auto goesOn = [&] {
            return state_.all<Window>().empty() || state_.load().inProgress > 0 ||
                   (state_.load().waiting() > 0 &&
                    run.now() < result_.clearsAt.value_or(result_.from) + forecastHorizon);
        };
        for (auto next = order_.begin(); !(cancelled && cancelled());) {
            const auto event = run.nextEvent();
            if (next != order_.end() && (!event || items_[*next].at < event)) {
                BuildId build;
                run.step(items_[*next].at, [&](const Context& context) { build = request(context, *next); });
                if (watcher) {
                    watcher(state_, run.now(), *next, build);
                }
                ++next;
            } else if (event && (next != order_.end() || goesOn())) {
                run.step(*event);
            } else {
                break;
            }
            result_.curve.add(run.now(), state_.load());
        }
        summarise();
        return std::move(result_);
    }

private:
    using BySite = std::vector<std::pair<SimulationResult::OfSite, std::vector<Duration>>>;

    [[nodiscard]] BySite waitsBySite(bool bulkToo) const {
        BySite bySite(trace_.sites().size());
        for (std::size_t site = 0; site < bySite.size(); ++site) {
            bySite[site].first.name = trace_.sites()[site];
        }
        for (std::size_t item = 0; item < items_.size(); ++item) {
            if (bulkToo || !gateOf(items_[item].source)) {
                auto& [site, waits] = bySite[items_[item].site];
                ++site.requests;
                if (waits_[item]) {
                    waits.push_back(*waits_[item]);
                }
            }
        }
        return bySite;
    }

    void summarise() {
        std::vector<Duration> interactive;
        std::vector<Duration> bulk;
        for (std::size_t item = 0; item < items_.size(); ++item) {
            if (waits_[item]) {
                (gateOf(items_[item].source) ? bulk : interactive).push_back(*waits_[item]);
            }
        }
        result_.summarise(waitsBySite(true));
        live_.addTo(result_, trace_);
        result_.interactiveWaits = Waits::of(std::move(interactive));
        if (!bulk.empty()) {
            BySite ofPeople = waitsBySite(false);
            std::erase_if(ofPeople, [](const auto& entry) { return entry.first.requests == 0; });
            SimulationResult people;
            people.summarise(std::move(ofPeople));
            result_.peoplesSites = std::move(people.sites);
            result_.peoplesOthersWaits = people.othersWaits;
            result_.peoplesWaits = result_.interactiveWaits;
            result_.bulkWaits = Waits::of(std::move(bulk));
        }
        result_.builds = result_.starts.size();
        result_.clearsAt = result_.unserved == 0 ? result_.clearsAt : std::nullopt;
    }

    BuildId request(const Context& context, std::size_t index) {
        const Trace::Item& item = items_[index];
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
            waits_[index] = *build.startedAt - items_[index].at;
        }
        result_.starts.push_back({build.id, last, *build.startedAt});
        result_.clearsAt = build.startedAt;
        return items_[last].duration;
    }

    const Trace& trace_;
    const std::vector<Trace::Item>& items_;
    bool fifo_;
    ZoneOffset zoneOffset_;
    std::vector<std::size_t> order_;
    LiveTimes live_;
    State state_;
    std::vector<std::size_t> earlier_;           ///< By item: the one before it that the same build serves.
    std::vector<std::size_t> latest_;            ///< By build id: the last item that it serves.
    std::vector<std::optional<Duration>> waits_; ///< By item; none until its build has started.
    Replay result_;
};

} // namespace

Policy Policy::of(const State& state, ZoneOffset zoneOffset) {
    Policy policy{.zoneOffset = zoneOffset};
    for (const auto& [id, setting] : state.all<Setting>()) {
        const LimitKey key{setting.limitKind, setting.scope};
        if (const Limit limit = limitOf(state, key); !limit.inherited && limit.value != unlimited) {
            policy.limits[key] = limit.value;
        }
    }
    for (const auto& [id, site] : state.all<Site>()) {
        policy.sites[site.name] = {state.teamOf(id).name, state.overlapOf(site)};
    }
    for (const auto& [id, window] : state.all<Window>()) {
        if (window.repeat != Repeat::Once) {
            policy.windows.push_back({.name = window.name,
                                      .scope = window.scope,
                                      .productionOnly = window.productionOnly,
                                      .ramp = window.ramp,
                                      .repeat = window.repeat,
                                      .fromMinute = window.fromMinute,
                                      .untilMinute = window.untilMinute,
                                      .zone = window.zone});
        }
    }
    return policy;
}

SimulationResult Replay::withBulkApart() const {
    SimulationResult apart = static_cast<const SimulationResult&>(*this);
    if (!peoplesSites.empty()) {
        apart.sites = peoplesSites;
        apart.othersWaits = peoplesOthersWaits;
    }
    return apart;
}

Replay replay(const Trace& trace, const Policy& policy, const Cancelled& cancelled,
              const RequestWatcher& watcher) {
    return Replayer(trace, policy).run(cancelled, watcher);
}

} // namespace headgate
