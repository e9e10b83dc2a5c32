#include "tests/support/checked_world.h"

namespace headgate {

class CheckedWavesTest : public QObject {
    Q_OBJECT

    using Kind = Finding::Kind;

private Q_SLOTS:

    void aGoodReleaseReachesAllAndABadOneOneSite() {
        CheckedWorld world(30);
        const RolloutId good = world.release("ccc");
        world.pass(2min);
        QCOMPARE(world.state.at(good).state, RolloutState::Done);
        QCOMPARE(world.sitesOn("ccc"), 30);
        const RolloutId bad = world.release("bad");
        world.pass(2min);
        QCOMPARE(world.state.at(bad).state, RolloutState::Halted);
        QCOMPARE(world.sitesOn("bad"), 1);
        world.run(SteerRollout{bad, RolloutAction::Revert});
        world.pass(10s);
        QCOMPARE(world.sitesOn("ccc"), 30);
    }

    void aReleaseThatBreaksOneKindBreaksThreeOfIt() {
        for (const char* waves : {"1,10%,100%", "100%"}) {
            CheckedWorld world(60);
            for (int i = 50; i < 60; ++i) {
                world.run(EditSite{{.name = fmt::format("shop-{}", i), .team = "last"}});
            }
            const auto isLast = [](const std::string& site) { return site.size() == 7 && site[5] == '5'; };
            world.mood = [&](const CheckSubject& subject) {
                return isLast(subject.site) && subject.commit == "ccc" ? Kind::Failed : Kind::Passed;
            };
            const RolloutId rollout = world.release("ccc", waves);
            world.pass(3min);
            QCOMPARE(world.state.at(rollout).state, RolloutState::Halted);
            QCOMPARE(world.rejections(), world.state.at(rollout).waves == 1 ? 1 : 3);
        }
    }

    void aRetryTriesTheBadSiteAndNoOther() {
        CheckedWorld world(3);
        const RolloutId rollout = world.release("bad");
        world.pass(1min);
        world.run(SteerRollout{rollout, RolloutAction::Retry});
        world.pass(1min);
        QCOMPARE(world.state.at(rollout).state, RolloutState::Halted);
        QCOMPARE(world.startedSites(), "shop-0 shop-0");
        QCOMPARE(world.rejections(), 1);
    }

    void anOutageMakesItWaitAndThenGoOn() {
        for (const int sitesBefore : {0, 1, 20}) {
            CheckedWorld world(30, true);
            const RolloutId rollout = world.release("ccc");
            while (world.sitesOn("ccc") <= sitesBefore) {
                world.pass(1s);
            }
            world.mood = [](const CheckSubject&) { return Kind::Failed; };
            world.pass(20s);
            const std::size_t started = world.started.size();
            world.pass(2min);
            QCOMPARE(world.started.size(), started);
            QCOMPARE(world.troubles(), "outage");
            world.mood = {};
            world.pass(2min);
            QCOMPARE(world.state.at(rollout).state, RolloutState::Done);
            QCOMPARE(world.sitesOn("ccc"), 30);
            QCOMPARE(world.rejections(), 0);
        }
    }

    void aSiteThatBreaksDuringTheBakeHaltsIt() {
        CheckedWorld world(10);
        const RolloutId rollout = world.release("ccc");
        while (world.state.at(rollout).state != RolloutState::Baking) {
            world.pass(1s);
        }
        world.mood = [](const CheckSubject& subject) {
            return subject.commit == "ccc" ? Kind::Failed : Kind::Passed;
        };
        world.pass(1min);
        QCOMPARE(world.state.at(rollout).state, RolloutState::Halted);
        QCOMPARE(world.sitesOn("ccc"), 1);
    }

    void threeUnknownWithNoneGoodPauseIt() {
        CheckedWorld world(10);
        world.mood = [](const CheckSubject&) { return Kind::NoData; };
        const RolloutId rollout = world.release("ccc");
        world.pass(2min);
        QCOMPARE(world.state.at(rollout).state, RolloutState::Paused);
        QCOMPARE(world.sitesOn("ccc"), 3);
        QCOMPARE(world.troubles(), "failures");
    }

    void threeFailuresOfANewCauseHaltItAndThoseOfAKnownOneDoNot() {
        for (const bool known : {false, true}) {
            CheckedWorld world(400);
            world.run(AnnounceChecks{});
            world.set({LimitKind::GlobalCap}, 100);
            if (known) {
                world.report(world.submit("shop-0", "topic", "ccc"), Report::Kind::Failed, "no such partial");
                world.advance(1h);
            }
            const RolloutId rollout = world.release("ccc");
            world.pass(500s, [](const Build& build) { return build.site.value % 100 == 0; });
            QCOMPARE(world.state.at(rollout).state, known ? RolloutState::Done : RolloutState::Halted);
        }
    }
};

} // namespace headgate

HEADGATE_TEST(CheckedWavesTest)
#include "waves_test.moc"
