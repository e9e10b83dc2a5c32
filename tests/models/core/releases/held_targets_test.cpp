#include "models/core/insight/release_views.h"
#include "tests/support/fleet_world.h"

namespace headgate {

class HeldTargetsTest : public QObject {
    Q_OBJECT

    static std::string standing(const World& world, RolloutId id) {
        return standingOf(world.state, world.record().all<Rollout>().at(id), world.now);
    }

private Q_SLOTS:

    void aPausedTeamKeepsNobodyElseWaiting() {
        FleetWorld world(420);
        Together teams;
        for (int i = 0; i < 400; ++i) {
            teams.commands.emplace_back(EditSite{{.name = fmt::format("shop-{}", i), .team = "big"}});
        }
        world.run(teams);
        world.run(Pause{Scope::team("big"), "audit"});
        const RolloutId rollout = world.rollOut("bbb");
        world.work(2min);
        QCOMPARE(world.sitesOn("bbb"), 20);
        QCOMPARE(world.record().all<Rollout>().at(rollout).state, RolloutState::Done);
    }

    void aPausedTeamKeepsNobodyElseOnABadCommit() {
        FleetWorld world(20);
        world.rollOut("bbbbbbb");
        world.work(2min);
        for (int i = 0; i < 15; ++i) {
            world.run(EditSite{{.name = fmt::format("shop-{}", i), .team = "big"}});
        }
        world.run(Pause{Scope::team("big"), "audit"});
        world.run(RollbackFrom{"bbbbbbb", {}, "bad"});
        world.work(30s);
        QCOMPARE(world.sitesOn("aaa"), 5);
    }

    void aFixThatIsRolledOutDuringARollbackReachesEverySite() {
        FleetWorld world(20);
        world.rollOut("bbbbbbb");
        world.work(2min);
        world.run(RollbackFrom{"bbbbbbb", {}, "bad"});
        world.rollOut("ccccccc");
        world.work(2min);
        QCOMPARE(world.sitesOn("ccccccc"), 20);
    }

    void aFrozenSiteGoesLastAndTheRolloutSaysUntilWhen() {
        FleetWorld world(10);
        world.run(AddWindow{.name = "sale",
                            .from = "2026-03-01T09:00:00Z",
                            .until = "2026-03-04T09:00:00Z",
                            .scope = Scope::site("shop-0"),
                            .reason = "sale"});
        const RolloutId rollout = world.rollOut("bbb");
        world.work(2min);
        QCOMPARE(world.sitesOn("bbb"), 9);
        VERIFY_HAS(standing(world, rollout), "to end, at 2026-03-04 09:00 UTC");
        world.advance(72h);
        world.work(1min);
        QCOMPARE(world.sitesOn("bbb"), 10);
    }

    void aFreezeOfEverythingOnlyDelaysTheFirstWave() {
        FleetWorld world(10);
        world.run(Pause{{}, "storage", 1h});
        world.rollOut("bbb");
        world.advance(1h);
        world.work(10s);
        QCOMPARE(world.sitesOn("bbb"), 1);
    }

    void aFailedRevertIsATroubleUntilItsSiteIsRolledBack() {
        FleetWorld world(1);
        const RolloutId rollout = world.rollOut("bbb");
        world.work(5s);
        world.run(SteerRollout{rollout, RolloutAction::Revert, "bad"});
        world.work(5s, [](const Build&) { return true; });
        QCOMPARE(world.troubles(), "failures");
        world.run(Rollback{"shop-0", "main", {}, "by hand"});
        world.work(5s);
        QCOMPARE(world.live("shop-0"), "aaa");
        QCOMPARE(world.troubles(), "");
    }
};

} // namespace headgate

HEADGATE_TEST(HeldTargetsTest)
#include "held_targets_test.moc"
