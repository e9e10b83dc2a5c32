#include "app/import/trace_file.h"
#include "models/simulation/forecast.h"
#include "models/simulation/replay.h"
#include "models/support/zones.h"
#include "tests/benchmarks/rig/rig.h"
#include "tests/checkers/random_operator.h"

namespace headgate {

namespace {

double runTime(const Rig& rig, const Strings& arguments) {
    const Stopwatch clock;
    Program program = rig.box.start(arguments, rig.environment);
    if (program.finish() != 0) {
        throw std::runtime_error(program.err());
    }
    return clock.ms();
}

} // namespace

// Every instance is overdue, every pool is stale and short, and every site is built nightly.
Measured fleet(Rig& rig) {
    rig.seed(1000, [](int i) {
        return Together{
            {SaveApp{fmt::format("app-{}", i), {.redeployDays = 7, .pool = 12, .refreshDays = 14}},
             EditSite{{.name = fmt::format("s{}", i), .nightly = Strings{"main"}}}}};
    });
    std::string csv = "name,app,status,created_at,last_deployed_at\n";
    for (int i = 0; i < 100'000; ++i) {
        csv += fmt::format("instance-{},app-{},{},2024-01-{:02},2024-06-{:02} 12:{:02}\n", i, i % 1000,
                           i < 10'000 ? "unclaimed" : "claimed", 1 + i % 28, 1 + i % 30, i % 59);
    }
    Measured figures{{"import_ms", runTime(rig, {"import", "instances", rig.box.write("fleet.csv", csv)})}};

    PostgresStore store(rig.database);
    State state;
    const Update snapshot = store.read({});
    state.apply(snapshot.changes);
    for (const Pass pass : allOf<Pass>()) {
        Cycle cycle(state, snapshot.now, systemZoneOffset);
        const Stopwatch clock;
        must(cycle.apply(RunPass{pass}, {"bench"}));
        figures[fmt::format("{}_pass_ms", nameOf(pass))] = clock.ms();
    }
    return figures;
}

// 1,000 sites, one of which sends a tenth of the requests, on 100 builders that are nine tenths busy.
Measured simulation(Rig& rig) {
    Dice dice(1);
    std::string csv = "site,branch,created_at,duration_s\n";
    Time at = std::chrono::sys_days(std::chrono::year(2026) / 1 / 1);
    for (int i = 0; i < 1'000'000; ++i) {
        at += 1ms * dice.below(6000);
        csv += fmt::format("org/site-{},b{},{},{}\n", dice.chance(10) ? 0 : dice.below(1000), dice.below(20),
                           formatTime(at), 30 + dice.below(540));
    }
    const Trace trace = must(parseTrace(csv, {}));
    const Stopwatch replaying;
    (void)replay(trace, {.limits = {{{LimitKind::GlobalCap}, 100}}});
    return {{"simulate_ms", replaying.ms()},
            {"whole_command_ms",
             runTime(rig, {"simulate", rig.box.write("trace.csv", csv), "--global-cap", "100"})}};
}

Measured preview(Rig& rig) {
    rig.seedCrowd();
    rig.seed(1, [](int) {
        return Together{
            {SetLimit{{LimitKind::GlobalCap}, 50}, Announce{.backends = {{"local", "command", ""}}}}};
    });
    State state;
    const Update snapshot = PostgresStore(rig.database).read({});
    state.apply(snapshot.changes);
    Cycle settling(state, snapshot.now, systemZoneOffset);
    settling.settle({.starts = true});
    settling.keep();
    Dice dice(1);
    std::map<SiteId, std::vector<Duration>> recent;
    for (const auto& [id, site] : state.all<Site>()) {
        recent[id].assign(3, 1s * (60 + dice.below(480)));
    }
    const Durations durations(recent);

    const Stopwatch previewing;
    const std::string line =
        describeEffect(state, snapshot.now, durations, SetLimit{{LimitKind::GlobalCap}, 100});
    const double previewed = previewing.ms();
    fmt::print(stderr, "{}\n", line);
    const Stopwatch estimating;
    (void)estimateStarts(state, snapshot.now, durations);
    return {{"preview_ms", previewed}, {"estimates_ms", estimating.ms()}};
}

} // namespace headgate
