#include "models/core/fleet/imports.h"
#include "tests/support/world.h"

namespace headgate {

class BoundsTest : public QObject {
    Q_OBJECT

    static void finishSweeps(World& world) {
        world.duties.sweeps = true;
        while (!world.state.sweeps().empty()) {
            world.advance(1ms);
        }
    }

private Q_SLOTS:

    void removalsAreBulk() {
        World world({"blog"});
        world.run(SaveApp{"shop", {}});
        for (int i = 0; i < 105; ++i) {
            const std::string name = fmt::format("old-{}", i);
            world.run(ImportInstances{.rows = {{.name = name, .app = "shop"}}});
            world.run(RemoveInstance{name, "retired", true});
        }
        QCOMPARE(world.state.load().inProgress, 5);
        QVERIFY(world[world.submit("blog")].inProgress());
    }

    void aLoopOfClaimsLeavesOthersTheNextBuilderAndIsBounded() {
        World world({"blog"});
        world.run(SaveApp{"shop", {}});
        for (int i = 0; i < 110; ++i) {
            world.run(Claim{"shop"});
        }
        QCOMPARE(world.attempt(Claim{"shop"}).error().fault, Fault::TooMany);
        QCOMPARE(world.troubles(), "flood");
        world.advance(1s);
        const BuildId other = world.submit("blog");
        world.report({1});
        QVERIFY(world[other].inProgress());
    }

    void aClaimTakesASoundIdleInstance() {
        World world;
        world.run(SaveApp{"shop", {.pool = 3}});
        world.run(RunPass{Pass::Prewarm});
        world.buildsTake = 1s;
        world.advance(1s);
        world.report(world.submit("shop-1", "main", {}, Source::Redeploy), Report::Kind::Failed);
        world.submit("shop-2");
        QCOMPARE(world.run(Claim{"shop"}).instance->name, "shop-3");
        QCOMPARE(world.run(Claim{"shop"}).instance->name, "shop-4");
    }

    void pastTheWaitingLimitOnlyMergingWorks() {
        World world({"a", "b"});
        QCOMPARE(limitOf(world.state, {LimitKind::WaitingLimit}).value, 20'000);
        world.set({LimitKind::WaitingLimit}, 5);
        world.flood("a", 2, Source::Push, "running");
        const BuildId waiting = world.flood("a", 5).front();
        QCOMPARE(world.attempt(Submit{"a", "more"}).error().fault, Fault::TooMany);
        QCOMPARE(world.troubles(), "waiting_limit");
        QCOMPARE(world.submit("a", "b0", "abc"), waiting);
        QVERIFY(world[world.submit("b")].inProgress());
    }

    void whatOverrulesOrSkipsTheGatesIsBounded() {
        World world({"a"});
        world.flood("a", 103);
        VERIFY_HAS(refusalOf(world.attempt(StartNow{.reason = "all", .criteria = {"a"}})), "at most 100");
        VERIFY_HAS(refusalOf(world.attempt(SubmitMany{Strings(101, "a"), "main"})), "1 to 100 sites");
    }

    void controlsAndReasonsAreBoundedButAnotherOperatorCanStillPause() {
        World world({"a"});
        for (int i = 0; i < 20; ++i) {
            world.run(Pause{{}, "again"}, "script");
        }
        QCOMPARE(world.attempt(Pause{{}, "again"}, "script").error().fault, Fault::TooMany);
        world.run(Pause{{}, "for good"});
        const auto reasons = world.run(Submit{"a", "main"}).views[0].reasons;
        QCOMPARE(reasons.size(), 3U);
        VERIFY_HAS(reasons.back().text, "18 more");
    }

    void aLargeCancellationIsRecordedAtOnceAndWorkedOffInSlices() {
        for (const BuildCriteria& criteria : {BuildCriteria{"a"}, BuildCriteria{.state = "waiting"}}) {
            World world({"a", "b"});
            const std::vector<BuildId> all = world.flood("a", 1502);
            const ControlId sweep = world.run(Cancel{.reason = "bot", .criteria = criteria}).sweep.value();
            world.report(all[0]);
            world.report(all[1]);
            QCOMPARE(world.started.size(), 2U);
            QCOMPARE(world.reasons(all[2]), "cancelling");
            QVERIFY(world[world.submit("b")].inProgress());
            const BuildId askedAgain = world.submit("a", "b1000");
            QVERIFY(askedAgain > all.back());

            world.duties.sweeps = true;
            world.restart();
            VERIFY_HAS(describe(world.state.at(sweep), world.now), "401 of 1500 done");
            finishSweeps(world);
            QCOMPARE(world[all.back()].message, "Cancelled by ana: bot");
            QCOMPARE(world.startedSites(), "a a b a");
            QVERIFY(world[askedAgain].inProgress());
        }
    }

    void aLargeCancellationTakesOnlyWhatMatchedWhenItWasGiven() {
        World world({"a"});
        world.set({LimitKind::GlobalCap}, 0);
        const std::vector<BuildId> all = world.flood("a", 1200);
        world.run(Cancel{.criteria = {.state = "pending"}});
        world.set(LimitKey::siteCap("a"), 0);
        finishSweeps(world);
        QVERIFY(std::ranges::equal(world.state.queue({1}).waiting(), std::array{all[0], all[1]}));
    }

    void aLargeSiteIsRemovedOrPromotedInSlices() {
        World world({"a"});
        world.set({LimitKind::GlobalCap}, 0);
        const std::vector<BuildId> all = world.flood("a", 1100);
        QVERIFY(world.run(MoveToFront{all}).sweep);
        finishSweeps(world);
        QVERIFY(world[all.front()].frontAt && world[all.back()].frontAt);

        const ControlId sweep = world.run(RemoveSite{"a"}).sweep.value();
        QVERIFY(!world.attempt(EndControl{sweep}));
        world.set({LimitKind::GlobalCap}, 10);
        finishSweeps(world);
        QVERIFY(world.started.empty());
        QCOMPARE(world.state.load(), Load{});
    }

    void aSliceOfAnImportPassesOverWhatHasBecomeImpossible() {
        World world;
        ImportSites import;
        for (int line = 1; line <= 1200; ++line) {
            import.rows.push_back({line, {.name = line == 700 ? "bad name" : fmt::format("s{}", line)}});
        }
        QVERIFY(needsSlices(import));
        const Receipt all = world.run(Together{slicesOf(import, {.summary = "Imported"})});
        QCOMPARE(world.state.all<Site>().size(), 1199U);
        VERIFY_HAS(all.notes.at(0), "Line 700");
    }
};

} // namespace headgate

HEADGATE_TEST(BoundsTest)
#include "bounds_test.moc"
