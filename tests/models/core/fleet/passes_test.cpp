#include "models/core/fleet/pools.h"
#include "tests/support/world.h"

namespace headgate {

using std::chrono::days;

class PassesTest : public QObject {
    Q_OBJECT

    using enum InstanceStatus;

    /// NAME-0 is the most outdated.
    static void addDue(World& world, int count) {
        world.run(SaveApp{"shop", {.redeployDays = 7}});
        ImportInstances import;
        for (int i = count - 1; i >= 0; --i) {
            import.rows.push_back({.name = fmt::format("due-{}", i),
                                   .app = "shop",
                                   .lastDeployedAt = world.now - days(900 - i)});
        }
        world.run(import);
    }

    static void addPool(World& world, const std::string& app, int target,
                        const std::vector<int>& agesInDays) {
        world.run(SaveApp{app, {.pool = target, .refreshDays = 14}});
        ImportInstances import;
        for (const int age : agesInDays) {
            import.rows.push_back({.name = fmt::format("{}-aged-{}", app, age),
                                   .app = app,
                                   .status = Unclaimed,
                                   .createdAt = world.now - days(age)});
        }
        world.run(import);
    }

    static std::vector<int> range(int from, int count) {
        std::vector<int> numbers(static_cast<std::size_t>(count));
        std::iota(numbers.begin(), numbers.end(), from);
        return numbers;
    }

private Q_SLOTS:

    void longBuildsBehindAnOpenGateStillKeepToTheShareAndTheCap() {
        World world({"a", "b"});
        world.set({LimitKind::BuildTimeout}, 600);
        world.set({LimitKind::HandoffTimeout}, 600);
        world.set({LimitKind::SiteCap}, 100);
        world.buildsTake = 3h;
        const auto ids = world.flood("a", 30, Source::Redeploy);
        world.advance(2h);
        QCOMPARE(world.state.load().inProgress, 5);
        QCOMPARE(world.reasons(ids.back()), "bulk_share");
        world.flood("b", 5);
        QCOMPARE(world.reasons(ids.back()), "bulk_share global_cap");
        world.set(LimitKey::gateRate(Gate::Redeploy), 5);
        world.advance(61min);
        QCOMPARE(world.reasons(ids.back()), "gate bulk_share global_cap");
    }

    void aGatesWindowRollsAndSurvivesARestart() {
        World world({"a"}, World::epoch + 59min);
        world.set({LimitKind::GlobalCap}, 50);
        world.set({LimitKind::SiteCap}, 50);
        world.buildsTake = 10s;
        world.flood("a", 10, Source::Redeploy);
        world.advance(1min);
        world.restart(1min);
        const auto later = world.flood("a", 10, Source::Redeploy, "later");
        world.advance(2h);
        QCOMPARE(world[later.front()].startedAt, World::epoch + 1h + 59min);
        QCOMPARE(world.busiest(Source::Redeploy, 1h), 10);
    }

    void aDailyPassRunsOnceADayAcrossClockChanges() {
        using namespace std::chrono;
        for (const int minute : {90, 150}) {
            for (const sys_days change : {sys_days(2026y / 3 / 8), sys_days(2026y / 11 / 1)}) {
                World world({}, change - days(2));
                world.run(AddSite{{.name = "a", .nightly = Strings{"main"}}});
                for (const Pass frequent : {Pass::Pending, Pass::Prewarm}) {
                    world.run(SetSchedule{frequent, {600}});
                }
                world.run(SetSchedule{Pass::Nightly, {0, minute, "America/New_York"}});
                world.duties.passes = true;
                world.buildsTake = 1min;
                world.advance(days(5));
                QCOMPARE(world.started.size(), 5U);
                QCOMPARE(world.busiest(Source::Nightly, 22h), 1);
            }
        }
    }

    void downtimeBanksNoBudget() {
        World world;
        world.duties.passes = true;
        world.advance(1min);
        addDue(world, 200);
        world.buildsTake = 2min;
        world.restart(8h);
        world.advance(59min);
        QCOMPARE(world.startedSites(), "due-0 due-1 due-2 due-3 due-4 due-5 due-6 due-7 due-8 due-9");
    }

    void theNeverRedeployedGoFirstAndTheRecentAreLeft() {
        World world;
        world.set(LimitKey::gateRate(Gate::Redeploy), 2);
        world.run(SaveApp{"shop", {.redeployDays = 1}});
        world.run(ImportInstances{{{.name = "recent", .app = "shop", .lastDeployedAt = world.now - days(2)},
                                   {.name = "month", .app = "shop", .lastDeployedAt = world.now - days(30)},
                                   {.name = "never", .app = "shop"},
                                   {.name = "trial", .app = "shop", .trial = true}}});
        const Receipt receipt = world.run(RunPass{Pass::Redeploy});
        QCOMPARE(world.startedSites(), "never month");
        VERIFY_HAS(receipt.run->left.front(), "recent");
        const Duration next = *world.instance("never").nextRedeployAt - world.now;
        QVERIFY(next >= days(1) && next < days(1) + 180min);

        world.run(RunPass{Pass::Redeploy}); // By hand too, the gate decides.
        QCOMPARE(world.started.size(), 2U);
    }

    void brokenInstancesBackOffAndPausedOnesArePassedOver() {
        World world;
        world.set(LimitKey::gateRate(Gate::Redeploy), 1);
        addDue(world, 3);
        world.run(Pause{Scope::site("due-1"), "repairs"});
        world.run(RunPass{Pass::Redeploy});
        world.report(world.started.back().id, Report::Kind::Failed);
        world.advance(1h);
        VERIFY_HAS(listed(world.run(RunPass{Pass::Redeploy}).run->left), "Site paused (1): due-1");
        QCOMPARE(world.startedSites(), "due-0 due-2");
    }

    void theOldestInstanceIsRefreshedFirstWhateverItsApp() {
        World world;
        addPool(world, "a", 50, range(20, 50));
        addPool(world, "b", 1, {400});
        world.duties.passes = true;
        world.buildsTake = 1min;
        world.advance(30min);
        VERIFY_HAS(world.startedSites(Action::Remove), "b-aged-400");
        QCOMPARE(std::ranges::count(world.started, Action::Remove, &Build::action), 10);
        world.advance(6h);
        for (const auto& [app, pool] : countPools(world.state, world.now)) {
            QCOMPARE(pool, Pool{.ready = *world.state.at(app).policy.pool});
        }
    }

    void oneBatchIsRefreshedAnHour() {
        World world;
        world.set(LimitKey::gateRate(Gate::Prewarm), 2);
        addPool(world, "a", 5, {1, 20, 30, 40});
        world.duties.passes = true;
        world.buildsTake = 3min;
        world.advance(59min);
        QCOMPARE(world.startedSites(Action::Remove), "a-aged-40 a-aged-30");
        world.advance(2min);
        QCOMPARE(world.startedSites(Action::Remove), "a-aged-40 a-aged-30 a-aged-20");
        QCOMPARE(world.busiest(Source::Prewarm, 3min), 2);
    }

    void aPoolFillsABatchAPassAndCountsWhatIsBeingCreated() {
        World world;
        world.set(LimitKey::gateRate(Gate::Prewarm), 2);
        addPool(world, "a", 10, {});
        for (const std::size_t expected : {2U, 2U, 2U, 2U, 2U, 0U}) {
            QCOMPARE(world.run(RunPass{Pass::Prewarm}).run->chosen.size(), expected);
        }
        QCOMPARE(world.state.load(), (Load{8, 0, 2}));
    }

    void failingCreationsBackOffPerApp() {
        World world;
        addPool(world, "a", 1, {});
        world.run(RunPass{Pass::Prewarm});
        world.report(world.started.back().id, Report::Kind::Failed);
        VERIFY_HAS(listed(world.run(RunPass{Pass::Prewarm}).run->left), "backing off");
    }

    void aClaimNeverGetsAnInstanceThatWasChosenForRemoval() {
        World world;
        world.set({LimitKind::GlobalCap}, 0);
        addPool(world, "a", 2, {1, 30});
        world.run(RunPass{Pass::Prewarm});
        QCOMPARE(world.run(Claim{"a"}).instance->name, "a-aged-1");
        const Receipt made = world.run(Claim{"a"});
        QCOMPARE(world[made.builds.front()].source, Source::Claim);
        QCOMPARE(world.reasons(world.submit(made.instance->name)), "branch_busy global_cap");
        VERIFY_HAS(refusalOf(world.attempt(Submit{"a-aged-30", "main"})), "is being removed");
    }

    void nothingExposesAClaimedInstanceToRemoval() {
        World world;
        addPool(world, "a", 1, {1});
        world.run(ImportInstances{{{.name = "someones", .app = "a"}}});
        QCOMPARE(world.instance("someones").status, Claimed);
        world.run(ImportInstances{{{.name = "SOMEONES", .app = "a", .status = Unclaimed}}});
        QCOMPARE(world.instance("someones").status, Claimed);
        QCOMPARE(world.state.all<Instance>().size(), 2U);

        const AppPolicy seen = world.state.appNamed("a")->policy;
        SaveApp shrink{"a", {.backend = "local", .pool = 0}, seen};
        VERIFY_HAS(refusalOf(world.attempt(shrink)), "a-aged-1");
        shrink.confirmShedding = true;
        world.run(shrink);
        world.run(RunPass{Pass::Prewarm});
        QCOMPARE(world.startedSites(Action::Remove), "a-aged-1");
    }

    void theIncidentCannotHappenAgain() {
        World world({"news", "docs"});
        addDue(world, 300);
        addPool(world, "pool", 20, range(15, 20));
        world.duties.passes = true;
        world.buildsTake = 4min;
        int mostBulk = 0;
        int mostOfPool = 0;
        for (int minute = 0; minute < 31 * 60; ++minute) {
            const BuildId push =
                minute % 5 == 0 ? world.submit(minute % 2 == 0 ? "news" : "docs") : BuildId{};
            QVERIFY(push == BuildId{} || world[push].state == BuildState::Tasked);
            world.advance(1min);
            mostBulk = std::max(mostBulk, bulkInProgress(world.state));
            mostOfPool = std::max(mostOfPool, world.state.load(Gate::Prewarm).inProgress);
        }
        QCOMPARE(world.busiest(Source::Redeploy, 1h), 10);
        QCOMPARE(mostBulk, 5);
        QVERIFY(mostOfPool > 0 && mostOfPool <= 10);
        int next = 0;
        for (const Build& build : world.started) {
            if (build.source == Source::Redeploy) {
                QCOMPARE(world.state.at(build.site).name, fmt::format("due-{}", next++));
            }
        }
        QCOMPARE(next, 300);
        QCOMPARE(countPools(world.state, world.now).at(world.state.appNamed("pool")->id), Pool{.ready = 20});
    }
};

} // namespace headgate

HEADGATE_TEST(PassesTest)
#include "passes_test.moc"
