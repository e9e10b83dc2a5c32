#include "app/engine/engine.h"
#include "app/formats/status.h"
#include "app/service/event_host.h"
#include "models/support/zones.h"
#include "tests/benchmarks/rig/rig.h"
#include "tests/support/web.h"

#include <condition_variable>
#include <future>

namespace headgate {

namespace {

/// The real engine and store, with builds that end as they start; those of the site "noisy" never end.
class NoOpScheduler final : public Builders, public Observer {
public:
    /// With `receiver`, every event goes there.
    explicit NoOpScheduler(const Rig& rig, const std::string& receiver = {})
        : history_(rig.database),
          store_(rig.database),
          events_({rig.box.home.configFolder}, self_, history_,
                  [config = sendingTo(rig, receiver)] { return config; }),
          engine_({store_, *this, systemZoneOffset, self_, true, {this, &events_}, describeStatus}) {
        events_.start(engine_);
        engine_.start();
    }

    ~NoOpScheduler() override {
        engine_.stop();
        events_.finish();
    }

    void submit(const std::string& site) { engine_.execute({Submit{site, "main"}, {"bench"}}); }

    /// Returns how long it took.
    double execute(Command command, bool dryRun) {
        const Stopwatch clock;
        std::promise<Result<Receipt>> answer;
        engine_.execute({std::move(command),
                         {"bench"},
                         [&](Result<Receipt> receipt) { answer.set_value(std::move(receipt)); },
                         dryRun});
        must(answer.get_future().get());
        return clock.ms();
    }

    [[nodiscard]] double now() const { return clock_.ms(); }

    [[nodiscard]] std::ptrdiff_t cancelled() const { return cancelled_; }

    /// Returns when each build started.
    std::vector<double> awaitStarts(std::size_t count) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return starts_.size() >= count; });
        return starts_;
    }

    /// Returns when the last end was committed.
    double awaitEnds(std::ptrdiff_t count) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return ends_ >= count; });
        return lastCommit_;
    }

    void reportTo(Sink sink) override { sink_ = std::move(sink); }

    [[nodiscard]] std::shared_ptr<const Announce> offer() const override { return offer_; }

    void lead(bool /*leading*/, const std::string& /*database*/) override {}

    void drop(BuildId /*build*/) override {}

    void allowSending(std::chrono::steady_clock::time_point /*readAt*/, Duration /*left*/) override {}

    void follow(const Job& job) override {
        const std::scoped_lock lock(mutex_);
        if (job.build.source != Source::Rollout) {
            starts_.push_back(now());
        }
        if (job.site != "noisy") {
            sink_(Report{job.build.id, job.build.attempt, Report::Kind::Succeeded});
        }
    }

    void connected(const Identity& /*identity*/) override {}

    void lost(const std::string& /*why*/) override {}

    // Waiters are woken here rather than at each start, which would have them compete with the engine.
    void updated(const std::shared_ptr<const Update>& update, const State& /*state*/) override {
        const std::scoped_lock lock(mutex_);
        cancelled_ += std::ranges::count(update->changes.of<Build>(), BuildState::Cancelled, &Build::state);
        if (const auto ended =
                std::ranges::count(update->changes.of<Build>(), BuildState::Success, &Build::state)) {
            ends_ += ended;
            lastCommit_ = now();
        }
        changed_.notify_all();
    }

private:
    static Config sendingTo(const Rig& rig, const std::string& receiver) {
        if (receiver.empty()) {
            return {};
        }
        rig.box.write("secret", "whsec_YmVuY2g=");
        rig.seed(1, [](int) { return AnnounceDestinations{{{"all", {}}}}; });
        return {.events = {{.name = "all", .url = receiver, .secret = {.file = "secret"}}}};
    }

    Candidate self_{"bench", "host", "node"};
    Stopwatch clock_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<double> starts_;
    std::ptrdiff_t ends_ = 0;
    double lastCommit_ = 0;
    std::atomic<std::ptrdiff_t> cancelled_ = 0;
    Sink sink_;
    std::shared_ptr<const Announce> offer_ =
        std::make_shared<Announce>(Announce{.backends = {{"local", "command", ""}}});
    PostgresHistory history_;
    PostgresStore store_;
    EventHost events_;
    Engine engine_;
};

/// The open windows hold production branches, which these workloads do not build.
void seedTeams(const Rig& rig) {
    if (!rig.options.teams) {
        return;
    }
    rig.seed(1000, [](int i) {
        return Together{
            {EditSite{{.name = fmt::format("s{}", i), .production = "live", .team = fmt::format("t{}", i)}},
             SetLimit{LimitKey::teamCap(fmt::format("t{}", i)), 2}}};
    });
    rig.seed(100, [now = toTime(QDateTime::currentDateTimeUtc())](int i) {
        const auto clock = [&](Duration later) {
            return formatTime(now + later + 12h * (i % 2)).substr(11, 5);
        };
        return AddWindow{.name = fmt::format("w{}", i),
                         .from = clock(-1h),
                         .until = clock(1h),
                         .scope = Scope::team(fmt::format("t{}", i)),
                         .productionOnly = i % 2 == 0,
                         .reason = "bench"};
    });
}

/// From request to start, for 100 sites in turn. `before` is how many builds have started so far.
std::vector<double> quietWaits(NoOpScheduler& scheduler, std::size_t before) {
    std::this_thread::sleep_for(500ms);
    std::vector<double> waits;
    for (std::size_t i = 0; i < 100; ++i) {
        const double asked = scheduler.now();
        scheduler.submit(fmt::format("s{}", i));
        waits.push_back(scheduler.awaitStarts(before + i + 1).back() - asked);
        std::this_thread::sleep_for(100ms);
    }
    return waits;
}

} // namespace

Measured throughput(Rig& rig, bool adjacent, bool withEvents) {
    constexpr int jobs = 20'000;
    seedTeams(rig);
    rig.seed(1, [](int) { return SetLimit{{LimitKind::GlobalCap}, 100}; });
    rig.seed(jobs, [=](int i) {
        return Submit{fmt::format("s{}", adjacent ? i / 20 : i % 1000), fmt::format("b{}", i)};
    });
    std::atomic<int> delivered = 0;
    const FakeServer receiver([&](const http::Request&) {
        ++delivered;
        return http::Response{204};
    });
    NoOpScheduler scheduler(rig, withEvents ? receiver.url() : "");
    const double last = scheduler.awaitEnds(jobs);
    const double first = scheduler.awaitStarts(1).front();
    Measured figures{{"builds_per_s", jobs * 1000 / (last - first)}};
    if (withEvents) {
        waitUntil([&] { return delivered >= 2 * jobs; }, 5min);
        figures["events_per_s"] = 2 * jobs * 1000 / (scheduler.now() - first);
    }
    figures["event_rows"] = std::stod(rig.valueOf("SELECT count(*) FROM event_batches"));
    return figures;
}

Measured quietSite(Rig& rig, bool withEvents) {
    seedTeams(rig);
    rig.seedNoisySite(rig.options.backlog + 2);
    const FakeServer hanging([](const http::Request&) { return std::nullopt; });
    NoOpScheduler scheduler(rig, withEvents ? hanging.url() : "");
    scheduler.awaitStarts(2);
    const std::vector<double> waits = quietWaits(scheduler, 2);
    return {{"backlog", rig.options.backlog},
            {"p50_ms", quantile(waits, 0.5)},
            {"p99_ms", quantile(waits, 0.99)}};
}

Measured largeRollout(Rig& rig) {
    ImportInstances fleet{.addApps = true};
    for (int i = 0; i < 100'000; ++i) {
        fleet.rows.push_back(
            {.name = fmt::format("shop-{}", i), .app = "shop", .liveCommit = std::string(40, 'a')});
    }
    rig.seed(1, [&](int) { return fleet; });
    NoOpScheduler scheduler(rig);
    scheduler.execute(Together{}, false);
    const StartRollout rollout{
        .app = "shop", .commit = std::string(40, 'b'), .bake = 0s, .rate = 100'000, .reason = "bench"};
    Measured figures{{"w2_before_ms", quantile(quietWaits(scheduler, 0), 0.5)}};
    figures["preview_ms"] = scheduler.execute(rollout, true);
    figures["record_ms"] = scheduler.execute(rollout, false);
    figures["w2_during_ms"] = quantile(quietWaits(scheduler, 100), 0.5);
    return figures;
}

Measured smallRollout(Rig& rig) {
    constexpr int others = 300;
    rig.seed(rig.options.backlog,
             [](int i) { return Submit{fmt::format("s{}", i % others), fmt::format("b{}", i)}; });
    StartRollout rollout{.commit = std::string(40, 'b'), .reason = "bench"};
    for (int i = 0; i < 10; ++i) {
        rollout.sites.push_back(fmt::format("s{}", others + i));
    }
    NoOpScheduler scheduler(rig);
    scheduler.execute(Pause{{}, "bench"}, false);
    return {{"backlog", rig.options.backlog}, {"record_ms", scheduler.execute(rollout, false)}};
}

Measured handOff(Rig& rig) {
    seedTeams(rig);
    rig.seed(1, [](int) { return SetLimit{LimitKey::siteCap("s0"), 1}; });
    rig.seed(200, [](int i) { return Submit{"s0", fmt::format("b{}", i)}; });
    std::vector<double> gaps = NoOpScheduler(rig).awaitStarts(200);
    std::adjacent_difference(gaps.begin(), gaps.end(), gaps.begin());
    gaps.erase(gaps.begin());
    return {{"p50_ms", quantile(gaps, 0.5)}, {"p99_ms", quantile(gaps, 0.99)}};
}

Measured oneCommand(Rig& rig) {
    rig.seedNoisySite(rig.options.backlog + 2);
    NoOpScheduler scheduler(rig);
    scheduler.awaitStarts(2);
    Measured figures{{"backlog", rig.options.backlog}};
    for (const Strings& words :
         std::vector<Strings>{{"status"}, {"submit", "s0", "main"}, {"pause", "--reason", "bench"}}) {
        std::vector<double> times;
        std::vector<double> peaks;
        for (int i = 0; i < 15; ++i) {
            const Stopwatch clock;
            peaks.push_back(rig.runCommand(words));
            times.push_back(clock.ms());
        }
        figures[words.front() + "_ms"] = quantile(times, 0.5);
        figures[words.front() + "_mb"] = quantile(peaks, 0.5);
    }
    return figures;
}

Measured narrowVerbs(Rig& rig) {
    rig.seed(std::max(0, rig.options.sites - 1000),
             [](int i) { return AddSite{{.name = fmt::format("s{}", 1000 + i)}}; });
    rig.seed(rig.options.sites, [](int i) { return Submit{fmt::format("s{}", i), "main"}; });
    Measured figures{{"sites", rig.options.sites}};
    for (const Strings& words :
         std::vector<Strings>{{"site", "show", "s7"}, {"tokens"}, {"windows"}, {"controls"}}) {
        const Stopwatch clock;
        figures[words.front() + "_mb"] = rig.runCommand(words);
        figures[words.front() + "_ms"] = clock.ms();
    }
    return figures;
}

Measured largeChange(Rig& rig, bool import) {
    rig.seedNoisySite(import ? 2 : rig.options.backlog + 2);
    std::string rows = "name,app\n";
    for (int i = 0; import && i < 100'000; ++i) {
        rows += fmt::format("instance-{},app-{}\n", i, i % 1000);
    }
    const std::string file = rig.box.write("instances.csv", rows);
    NoOpScheduler scheduler(rig);
    scheduler.awaitStarts(2);
    std::this_thread::sleep_for(500ms);

    const Stopwatch clock;
    std::atomic<double> acknowledged = 0;
    const std::jthread asker([&] {
        rig.runCommand(import ? Strings{"import", "instances", file, "--add-apps"}
                              : Strings{"cancel", "--site", "noisy"});
        acknowledged = clock.ms();
    });
    std::vector<double> waits;
    for (std::size_t i = 0; acknowledged == 0 || (!import && scheduler.cancelled() < rig.options.backlog);
         ++i) {
        const double asked = scheduler.now();
        scheduler.submit(fmt::format("s{}", i % 1000));
        waits.push_back(scheduler.awaitStarts(i + 3).back() - asked);
        std::this_thread::sleep_for(50ms);
    }
    return {{"acknowledged_ms", acknowledged.load()},
            {"done_s", clock.ms() / 1000},
            {"quiet_site_p50_ms", quantile(waits, 0.5)},
            {"quiet_site_most_ms", quantile(waits, 1)}};
}

} // namespace headgate
