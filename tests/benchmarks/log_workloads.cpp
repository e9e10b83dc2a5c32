#include "app/os/text_file.h"
#include "tests/benchmarks/rig/rig.h"
#include "tests/support/real_cluster.h"
#include "tests/support/web.h"

#include <fstream>

namespace headgate {

namespace {

/// The site s0 repeats the file `lines`. The others wait for the file `loud`, and then print 100 kB a second
/// of text that compresses to about a quarter.
constexpr std::string_view printer = R"(
exec "tail", "-n+1", "-f", "-s0.05", "lines" if $ENV{HEADGATE_SITE} eq "s0";
$| = 1;
select undef, undef, undef, 0.5 until -e "loud";
@pieces = map { join "", map { sprintf "compiling src/components/page-%05d.js in %4d ms\n", rand 1e5, rand 1e4 } 1..200 } 1..50;
while (-e "loud") { print $pieces[$n++ % 50]; select undef, undef, undef, 0.1 }
)";

} // namespace

Measured shortCommands(Rig& rig) {
    constexpr int builds = 200;
    rig.box.buildWith("echo built");
    rig.seed(1, [](int) { return SetLimit{{LimitKind::GlobalCap}, 50}; });
    rig.seed(builds, [](int i) { return Submit{fmt::format("s{}", i), "main"}; });
    const Program serve = rig.box.start({"serve"}, rig.environment);
    const std::string ours =
        fmt::format(" FROM builds WHERE id > {} AND state = 'success'", rig.options.history);
    while (std::stoi(rig.valueOf("SELECT count(*)" + ours)) < builds) {
        QTest::qWait(500);
    }
    return {{"builds_per_s",
             builds / std::stod(rig.valueOf("SELECT date_part('epoch', max(finished_at) - min(started_at))" +
                                            ours))}};
}

// 40 builds print twice a second, and 30 others end together.
Measured endsBesideChatter(Rig& rig) {
    std::filesystem::remove(rig.box.home.dataFolder / "end");
    rig.box.buildWith(R"(exec perl -e '$| = 1; if ($ENV{HEADGATE_BRANCH} eq "brief") {
        select undef, undef, undef, 0.05 until -e "end"; print "done\n"; exit }
        print "working\n" and select undef, undef, undef, 0.5 for 1..40')");
    rig.seed(1, [](int) { return SetLimit{{LimitKind::GlobalCap}, 70}; });
    rig.seed(70, [](int i) { return Submit{fmt::format("s{}", i), i < 30 ? "brief" : "chatty"}; });
    const Program serve = rig.box.start({"serve"}, rig.environment);
    const auto awaitRunning = [&](const std::string& count) {
        waitUntil(
            [&] { return rig.valueOf("SELECT count(*) FROM builds WHERE state = 'processing'") == count; });
    };
    awaitRunning("70");
    QTest::qWait(2000);
    const Stopwatch clock;
    rig.box.write("end", "");
    awaitRunning("40");
    const double took = clock.ms();
    awaitRunning("0");
    return {{"slots_freed_ms", took}};
}

Measured loudBuilds(Rig& rig, bool onKubernetes) {
    std::optional<RealCluster> cluster;
    const std::filesystem::path folder = onKubernetes ? cluster.emplace().folder() : rig.box.home.dataFolder;
    must(writeFile(folder / "print.pl", printer));
    must(writeFile(folder / "lines", ""));
    std::filesystem::remove(folder / "loud");
    // At the usual requests, the one node would take only 32 pods.
    rig.box.buildWith("[ $HEADGATE_BRANCH = quiet ] || exec perl print.pl",
                      onKubernetes ? cluster->backend("exec perl print.pl") + "cpu = '10m'\nmemory = '16Mi'\n"
                                   : "");
    rig.seed(1, [](int) { return SetLimit{{LimitKind::GlobalCap}, 200}; });
    rig.seed(101, [&](int i) {
        const std::string site = fmt::format("s{}", i);
        return Together{
            {EditSite{{.name = site, .backend = onKubernetes ? "cluster" : "local"}, {{"cluster", "local"}}},
             Submit{site, "main"}}};
    });
    const std::string token = rig.token();
    Program serve = rig.box.start({"serve", "--listen", "0"}, rig.environment);
    const std::string address = serve.address();
    PostgresHistory reader(rig.database);
    const auto running = [&] {
        return rig.valueOf("SELECT count(*) FROM builds WHERE state = 'processing'") == "101";
    };
    waitUntil(running, 5min);
    QTest::qWait(3000);
    const BuildId echoing{std::stoll(rig.valueOf("SELECT min(id) FROM builds WHERE state = 'processing'"))};

    // The answer to a request comes once its start is committed.
    const auto quietWait = [&](int firstSite) {
        std::vector<double> waits;
        for (int i = 0; i < 100; ++i) {
            const Stopwatch clock;
            fetch("POST", address + "/v1/builds",
                  dump({{"site", fmt::format("s{}", firstSite + i)}, {"branch", "quiet"}}),
                  {{"Authorization", "Bearer " + token}});
            waits.push_back(clock.ms());
            QTest::qWait(100);
        }
        return quantile(waits, 0.5);
    };
    Measured figures{{"w2_before_ms", quietWait(200)}};
    must(writeFile(folder / "loud", ""));
    QTest::qWait(2000);
    figures["w2_during_ms"] = quietWait(400);

    std::vector<double> delays;
    for (std::int64_t offset = 0; delays.size() < 20; QTest::qWait(170)) {
        const Stopwatch clock;
        std::ofstream(folder / "lines", std::ios::app) << "a line\n";
        for (const std::int64_t before = offset; offset == before;) {
            QTest::qWait(250); // As a console does.
            offset = reader.log(LogId::of(*reader.build(echoing)), offset, 1000).value_or(LogPiece{}).next;
        }
        delays.push_back(clock.ms());
    }
    figures.insert({{"line_p50_ms", quantile(delays, 0.5)}, {"line_most_ms", quantile(delays, 1)}});
    waitUntil(
        [&] { return std::stoll(rig.valueOf("SELECT count(*) FROM logs WHERE length > 4194304")) == 100; },
        5min);
    QTest::qWait(15'000); // Until their tails have filled too.
    figures["peak_mb"] = peakMegabytes(serve.pid());
    figures["stored_mb"] = std::stod(rig.valueOf("SELECT sum(stored) / 1e6 FROM logs"));
    for (const auto& [request, count] : cluster ? cluster->requests() : std::map<std::string, int>()) {
        figures[request] = count;
    }
    std::filesystem::remove(folder / "loud"); // Or they would print during the next workload.
    return figures;
}

} // namespace headgate
