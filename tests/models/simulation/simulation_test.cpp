#include "app/import/trace_file.h"
#include "models/core/insight/figures.h"
#include "models/support/zones.h"
#include "tests/support/estimate_score.h"
#include "tests/support/world.h"

namespace headgate {

class SimulationTest : public QObject {
    Q_OBJECT

    static Durations always(Duration length) { return Durations({{SiteId{1}, {length, length, length}}}); }

    static double seconds(Duration span) { return std::chrono::duration<double>(span).count(); }

private Q_SLOTS:

    void theRealWeekGivesTheFiguresOfAnIndependentModel() {
        NEED_OUTSIDE_DATA();
        const Trace calm = must(readTrace(outsideData() / "travis-week.csv", {}));
        const Trace flooded = must(readTrace(outsideData() / "travis-week-with-flood.csv", {}));
        const Time floodBegan = std::ranges::find_if(flooded.items(), [&](const Trace::Item& item) {
                                    return flooded.sites()[item.site] == "noisy/cms";
                                })->at;
        const std::vector<std::pair<Policy, std::array<double, 5>>> rows{
            {{.fifo = true}, {55, 393, 2005, 16005, 5.7}},
            {{}, {160, 1061, 165, 1035, 30.5}},
            {{.overlap = Overlap::Parallel}, {79, 422, 97, 527, 30.9}},
            {{.limits = {{{LimitKind::KeepFree}, 2}}, .overlap = Overlap::Parallel},
             {41, 300, 54, 364, 16.4}}};
        for (const auto& [policy, expected] : rows) {
            const Waits quiet = replay(calm, policy).waits;
            const Replay flood = replay(flooded, policy);
            QCOMPARE(flood.sites.front().name, "noisy/cms");
            Time lastStart;
            for (const Replay::Start& start : flood.starts) {
                lastStart =
                    flooded.sites()[flooded.items()[start.item].site] == "noisy/cms" ? start.at : lastStart;
            }
            const std::array found{seconds(quiet.mean), seconds(quiet.p95), seconds(flood.othersWaits.mean),
                                   seconds(flood.othersWaits.p95), seconds(lastStart - floodBegan) / 3600};
            qInfo("%s", fmt::format("{:.1f}", fmt::join(found, "  ")).c_str());
            for (std::size_t i = 0; i < found.size(); ++i) {
                QVERIFY2(std::abs(found.at(i) / expected.at(i) - 1) <= 0.05,
                         fmt::format("{} is not {}", found.at(i), expected.at(i)).c_str());
            }
        }
    }

    // Of each week the mean wait and the mean time to live, without the flooding site; then the calm week's
    // stale publishes.
    void eachOverlapGivesTheFiguresOfAnIndependentModel() {
        NEED_OUTSIDE_DATA();
        const Trace calm = must(readTrace(outsideData() / "travis-week.csv", {}));
        const Trace flooded = must(readTrace(outsideData() / "travis-week-with-flood.csv", {}));
        const std::vector<std::pair<Policy, std::array<double, 5>>> rows{
            {{.fifo = true}, {55, 1172, 2005, 3123, 28}},
            {{.overlap = Overlap::Wait}, {160, 1284, 165, 1291, 0}},
            {{.overlap = Overlap::Replace}, {64, 1215, 73, 1225, 0}},
            {{.overlap = Overlap::Ordered}, {78, 1197, 99, 1219, 0}},
            {{.limits = {{{LimitKind::KeepFree}, 2}}, .overlap = Overlap::Ordered}, {41, 1158, 56, 1175, 0}},
            {{.limits = {{{LimitKind::GlobalCap}, 10'000}}, .fifo = true}, {0, 1118, 0, 1118, 29}}};
        std::vector<std::array<double, 5>> found;
        for (const auto& [policy, expected] : rows) {
            const Replay quiet = replay(calm, policy);
            const Replay flood = replay(flooded, policy);
            found.push_back({seconds(quiet.waits.mean), seconds(quiet.toLive->mean),
                             seconds(flood.othersWaits.mean), seconds(flood.othersToLive->mean),
                             static_cast<double>(quiet.stalePublishes)});
            qInfo("%s", fmt::format("{:.1f}", fmt::join(found.back(), "  ")).c_str());
            QVERIFY(policy.fifo || flood.stalePublishes == 0);
        }
        for (std::size_t i = 0; i < 5 * rows.size(); ++i) {
            const double expected = rows[i / 5].second.at(i % 5);
            QVERIFY2(std::abs(found[i / 5].at(i % 5) - expected) <= expected / 10,
                     fmt::format("{} is not {}", found[i / 5].at(i % 5), expected).c_str());
        }
        const auto& [fifo, best] = std::tie(found[0], found[4]);
        QVERIFY(best[0] <= 0.8 * fifo[0] && best[2] <= fifo[2] / 20 && best[1] <= fifo[1] &&
                best[3] <= fifo[3]);
    }

    void aTeamsFloodFromFiftySitesHardlyTouchesTheOthers() {
        NEED_OUTSIDE_DATA();
        const Trace flooded = must(readTrace(outsideData() / "travis-week-with-flood.csv", {}));
        Trace spread;
        for (int next = 0; const Trace::Item& item : flooded.items()) {
            const std::string& site = flooded.sites()[item.site];
            spread.add(site == "noisy/cms" ? fmt::format("noisy/cms-{}", next++ % 50) : site, item.branch,
                       item.at, item.duration);
        }
        const auto othersMean = [&](const Policy& policy) {
            double total = 0;
            double requests = 0;
            for (const SimulationResult::OfSite& site : replay(spread, policy).sites) {
                const double weight =
                    site.name.starts_with("noisy/") ? 0 : static_cast<double>(site.requests);
                total += weight * seconds(site.waits.mean);
                requests += weight;
            }
            return total / requests;
        };
        const double withTeams = othersMean({});
        const double without = othersMean({.limits = {{{LimitKind::DerivedTeams}, 0}}});
        qInfo("%.1f s with teams, %.1f s without", withTeams, without);
        QVERIFY(withTeams <= without / 5);
    }

    void theBuildersThatAWaitNeedsAreTheFewestThatGiveIt() {
        Trace trace;
        for (int i = 0; i < 40; ++i) {
            trace.add(fmt::format("site-{}", i), "main", World::epoch, 5min);
        }
        QCOMPARE(buildersFor(trace, {}, 5min).forAll, 19);
        QCOMPARE(buildersFor(trace, {}, 0s).forAll, 38);
        for (int i = 0; i < 40; ++i) {
            trace.add("noisy", fmt::format("b{}", i), World::epoch + 1h, 5min);
        }
        QCOMPARE(buildersFor(trace, {}, 5min).forAll, std::nullopt);
        QCOMPARE(buildersFor(trace, {}, 5min).withoutBusiestSite, 19);
    }

    void estimatesAndReplaysKnowOfComingWindows() {
        World world({"a"});
        world.run(AddWindow{.name = "w", .from = "10:05", .until = "12:00", .reason = "why"});
        const auto ids = world.flood("a", 3);
        QVERIFY(estimateStarts(world.state, world.now, always(10min)).at(ids[2].value).latest >=
                world.now + 2h);
        QCOMPARE(forecast(world.state, world.now, always(10min), {}, nullptr)->clearsAt, world.now + 2h);
        Trace trace;
        trace.add("a", "main", World::epoch - 47h, 1min);
        QCOMPARE(replay(trace, Policy::of(world.state, systemZoneOffset)).waits.max, 1h);
    }

    void mostBuildsStartWithinTheRangeFirstEstimated() {
        NEED_OUTSIDE_DATA();
        const EstimateScore score(must(readTrace(outsideData() / "travis-week-with-flood.csv", {})));
        for (const EstimateScore::Tally* tally : {&score.all, &score.withoutBusiest}) {
            qInfo("%d of %d (%.1f %%); median width %.0f s, median wait %.0f s", tally->within, tally->waited,
                  100 * tally->share(), seconds(Waits::of(tally->widths).p50),
                  seconds(Waits::of(tally->waits).p50));
        }
        QVERIFY(score.all.share() >= 0.8);
    }

    void aMergedRequestWaitsForTheBuildThatServesIt() {
        Trace trace;
        trace.add("a", "main", World::epoch, 100s);
        trace.add("a", "main", World::epoch + 10s, 5s);
        trace.add("a", "main", World::epoch + 40s, 7s);
        const Replay run = replay(trace, {});
        QCOMPARE(run.builds, 2U);
        QCOMPARE(run.waits.mean, 50s);
        QCOMPARE(run.waits.max, 90s);
        QCOMPARE(replay(trace, {.fifo = true}).waits.max, 0s);
        QCOMPARE(replay(trace, {.limits = {{{LimitKind::GlobalCap}, 0}}}).unserved, 3U);
    }

    void theThrottleKeepsPeopleMovingThroughTheBulkFlood() {
        QVERIFY(replay(bulkFloodIncident(), {.fifo = true}).interactiveWaits.p95 > 1h);
        QCOMPARE(replay(bulkFloodIncident(), {}).interactiveWaits.p95, 0s);
    }

    void theSuggestedCapProtectsTheQuietSites() {
        Trace trace;
        for (int i = 0; i < 200; ++i) {
            trace.add("noisy", fmt::format("b{}", i), World::epoch, 10min);
            trace.add(fmt::format("quiet-{}", i % 40), "main", World::epoch + 1s + 2min * i, 3min);
        }
        const Recommendation advice = recommend(trace, {});
        const Recommendation::Trial& best = advice.trials.at(advice.suggested);
        QVERIFY(best.siteCap < 10);
        QVERIFY(best.simulated.othersWaits.p95 < 1min);
        QVERIFY(best.siteMean < advice.trials.front().siteMean);
    }

    void estimatesLeaveTheStateAloneAndStopAtAnEndlessPause() {
        World world({"a", "b"});
        const auto ids = world.flood("a", 6);
        world.run(Pause{Scope::site("b"), "why"});
        const BuildId held = world.submit("b");
        const Table<Build> before(world.state.all<Build>().begin(), world.state.all<Build>().end());
        const Estimates estimates = estimateStarts(world.state, world.now, always(10min));
        QVERIFY(std::ranges::equal(world.state.all<Build>(), before));
        QVERIFY(estimates.at(ids[5].value).earliest <= world.now + 20min &&
                estimates.at(ids[5].value).latest >= world.now + 20min);
        QVERIFY(!estimates.contains(held.value));
        QVERIFY(estimateStarts(world.state, world.now, {}).empty());
        world.report(ids[0]);
        QCOMPARE(world[ids[2]].state, BuildState::Tasked);
    }

    void estimatesLookPastAControlThatLapses() {
        World world({"a", "b"});
        world.run(Pause{Scope::site("a"), "why", 30min});
        world.run(Pause{Scope::site("b"), "why"});
        const auto ids = world.flood("a", 3);
        world.submit("b");
        const Estimates estimates = estimateStarts(world.state, world.now, always(10min));
        QCOMPARE(estimates.size(), 3U);
        QCOMPARE(estimates.at(ids[2].value).latest, world.now + 50min);
    }

    void aPreviewSaysWhenTheBacklogClears() {
        World world({"a"});
        world.flood("a", 14);
        QCOMPARE(describeEffect(world.state, world.now, always(10min), SetLimit{LimitKey::siteCap("a"), 7}),
                 "The backlog of 12 clears in 10 min, not 1 h.");
        QCOMPARE(describeEffect(world.state, world.now, always(10min), Pause{{}, "why", {}, true}),
                 "Idle in about 10 min.");
        QCOMPARE(describeEffect(world.state, world.now, always(10min),
                                Together{{Pause{{}, "as the dialog sends it", {}, true}}}),
                 "Idle in about 10 min.");

        world.run(SaveApp{"shop", {.redeployDays = 7}});
        ImportInstances import;
        for (int i = 0; i < 210; ++i) {
            import.rows.push_back({.name = fmt::format("due-{}", i), .app = "shop"});
        }
        world.run(import);
        VERIFY_HAS(describeEffect(world.state, world.now, always(1min),
                                  SetLimit{LimitKey::gateRate(Gate::Redeploy), 100}),
                   "210 clears in 2 h 1 min, not 20 h");
    }

    void aPreviewGoesByTheAgeOfBuildsThatHaveOutlastedTheRecentOnes() {
        World world({"a"});
        world.flood("a", 10);
        world.advance(20min);
        VERIFY_HAS(describeEffect(world.state, world.now, always(10s), SetLimit{LimitKey::siteCap("a"), 4}),
                   "clears in 1 h, not 2 h 20 min. It may take much longer");
    }

    void aGateCountsWhatWasDrainedAndARetrySaysHowLongItTakes() {
        World world({"a"});
        world.set(LimitKey::gateRate(Gate::Nightly), 2);
        world.buildsTake = 1s;
        world.flood("a", 6, Source::Nightly);
        world.run(DrainBacklog{Scope::gate(Gate::Nightly), 600, "why"});
        world.advance(5min);
        VERIFY_HAS(describe(figuresOf(world.state, Gate::Nightly, world.now), world.now),
                   "6 this hour: 2 of 2, and 4 drained");
        const auto ids = world.flood("a", 20, Source::Nightly, "c");
        world.run(Cancel{ids});
        VERIFY_HAS(world.run(Retry{ids}).notes.front(), "the last starts in about 10 h");
    }

    void aCancelledRunEndsEarly() {
        int asked = 0;
        QVERIFY(replay(bulkFloodIncident(), {}, [&] { return ++asked > 10; }).builds < 10);
    }
};

} // namespace headgate

HEADGATE_TEST(SimulationTest)
#include "simulation_test.moc"
