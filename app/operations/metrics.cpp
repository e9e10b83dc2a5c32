#include "app/operations/operation.h"
#include "models/core/insight/team_views.h"
#include "models/core/scheduling/backend_health.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

namespace headgate::ops {

namespace {

using Labels = std::vector<prometheus::ClientMetric::Label>;

class Gauges {
public:
    void set(const std::string& name, const std::string& help, double value, Labels labels = {}) {
        auto& family = families_
                           .try_emplace(name, prometheus::MetricFamily{"headgate_" + name, help,
                                                                       prometheus::MetricType::Gauge})
                           .first->second;
        family.metric.push_back({.label = std::move(labels), .gauge = {value}});
    }

    void setLoad(const std::string& name, const std::string& help, const Load& load,
                 const Labels& labels = {}) {
        for (const auto& [state, count] : {std::pair{"pending", load.pending},
                                           {"queued", load.queued},
                                           {"in_progress", load.inProgress}}) {
            Labels all = labels;
            all.push_back({"state", state});
            set(name, help, count, std::move(all));
        }
    }

    /// `all` are other metrics, which come first.
    [[nodiscard]] std::string text(std::vector<prometheus::MetricFamily> all) const {
        std::ranges::transform(families_, std::back_inserter(all),
                               [](const auto& entry) { return entry.second; });
        return prometheus::TextSerializer().Serialize(all);
    }

private:
    std::map<std::string, prometheus::MetricFamily> families_;
};

void addBusiestTeams(Gauges& gauges, const State& state, const Scope& confinement) {
    constexpr std::size_t mostTeams = 100;
    std::vector<TeamView> teams = teamViews(state, false);
    std::erase_if(teams, [&](const TeamView& view) {
        return !isWithin(state, confinement, Scope::team(view.team.name));
    });
    std::ranges::stable_sort(teams, std::greater(), [](const TeamView& view) {
        return view.team.load.waiting() + view.team.load.inProgress;
    });
    for (const TeamView& view : std::span(teams).first(std::min(teams.size(), mostTeams))) {
        gauges.setLoad("team_builds", "Unfinished builds of the 100 busiest teams.", view.team.load,
                       {{"team", view.team.name}});
        if (view.cap.value != unlimited) {
            gauges.set("team_cap", "The most builds that a team may have in progress.", view.cap.value,
                       {{"team", view.team.name}});
        }
    }
}

void addBusiestSites(Gauges& gauges, const State& state, const Scope& confinement) {
    constexpr std::size_t mostSites = 100;
    std::vector<std::pair<std::size_t, SiteId>> busy;
    for (const auto& [site, queue] : state.queues()) {
        if (isWithin(state, confinement, site)) {
            busy.emplace_back(queue.waiting().size() + queue.inProgress().size(), site);
        }
    }
    std::ranges::sort(busy, std::greater());
    for (const auto& [count, site] : std::span(busy).first(std::min(busy.size(), mostSites))) {
        gauges.setLoad("site_builds", "Unfinished builds of the 100 busiest sites.", state.load(site),
                       {{"site", state.at(site).name}});
    }
}

void addFailingSites(Gauges& gauges, const State& state, const Scope& confinement) {
    constexpr int mostSites = 100;
    for (int named = 0; const SiteId id : failingSites(state)) {
        if (isWithin(state, confinement, id) && named++ < mostSites) {
            const Site& site = state.at(id);
            const bool bad =
                environmentOf(state, id, productionBranchOf(state, site))->verdict() == CheckVerdict::Bad;
            gauges.set(
                "site_failing",
                "1 for each of up to 100 sites whose last production deploy failed its build or its checks.",
                1, {{"site", site.name}, {"by", bad ? "checks" : "build"}});
        }
    }
}

void addTotals(Gauges& gauges, const State& state, Time now) {
    const Build* oldest = oldestWaiting(state);
    gauges.setLoad("builds", "Unfinished builds.", state.load());
    gauges.set("global_cap", "The most builds that may be in progress.", globalCap(state));
    gauges.set("scheduler_up", "1 while a scheduler holds the lease.", state.lease.alive(now) ? 1 : 0);
    gauges.set("paused", "1 while all builds are paused.", isPaused(state, Scope::all()) ? 1 : 0);
    gauges.set("controls", "Pauses, drains, ramps and overrides in force.",
               static_cast<double>(state.all<Control>().size()));
    gauges.set("oldest_wait_seconds", "How long the oldest waiting build has waited.",
               oldest ? std::chrono::duration<double>(now - oldest->requestedAt).count() : 0);

    gauges.set("failing_sites", "Sites whose last production deploy failed.",
               static_cast<double>(failingSites(state).size()));
    for (const RolloutState each : allOf<RolloutState>()) {
        const auto count = std::ranges::count(state.all<Rollout>(), each,
                                              [](const auto& entry) { return entry.second.state; });
        gauges.set("rollouts", "Rollouts under way, and the latest that have ended.",
                   static_cast<double>(count), {{"state", std::string(nameOf(each))}});
    }
    for (const Gate gate : meteredGates) {
        const GateFigures figures = figuresOf(state, gate, now);
        const Labels labels{{"gate", std::string(nameOf(gate))}};
        gauges.set("gate_limit", "A gate's rate or batch.", figures.budget.limit, labels);
        gauges.set("gate_used", "How much of its limit a gate has used.", figures.budget.used, labels);
        gauges.set("gate_backlog", "Builds waiting at a gate, and instances that are due.", figures.backlog(),
                   labels);
    }
    for (const auto& [id, backend] : state.all<Backend>()) {
        gauges.set("backend_up", "1 while a back end takes builds.",
                   healthOf(state, backend.name, now).takesBuilds() ? 1 : 0, {{"backend", backend.name}});
    }
    for (const auto& [id, app] : state.all<App>()) {
        if (app.policy.pool) {
            gauges.set("pool_ready", "Unclaimed instances of an app.",
                       static_cast<double>(state.unclaimed(id).size()), {{"app", app.name}});
            gauges.set("pool_target", "The target of an app's pool.", *app.policy.pool, {{"app", app.name}});
        }
    }
}

struct ShowMetrics {
    static constexpr About about{
        .route = "GET /metrics",
        .help = "Metrics of builds, verdicts, sites, teams, gates, back ends and pools, for Prometheus",
        .rights = forTeamViewers,
        .answer = "text/plain"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(wholeState, [](Call& self, const State& state, Time now) {
            Gauges gauges;
            addBusiestSites(gauges, state, self.confinement());
            addBusiestTeams(gauges, state, self.confinement());
            addFailingSites(gauges, state, self.confinement());
            if (!self.asker.actor.confined()) {
                addTotals(gauges, state, now);
            }
            const Tallies* tallies = self.asker.actor.confined() ? nullptr : self.host.tallies();
            self.answer(
                {"text/plain; version=0.0.4",
                 gauges.text(tallies ? tallies->families() : std::vector<prometheus::MetricFamily>())},
                "metrics");
        });
    }
};

} // namespace

std::vector<Operation> metricsQueries() {
    return {declare<ShowMetrics>()};
}

} // namespace headgate::ops
