#include "models/core/scheduling/intake.h"
#include "models/simulation/virtual_run.h"
#include "tests/support/world.h"

namespace headgate {

class RestoresTest : public QObject {
    Q_OBJECT

    static void addPool(World& world) {
        world.run(SaveApp{"shop", {.pool = 2, .refreshDays = 1}});
        world.run(RunPass{Pass::Prewarm});
        world.report({1});
        world.report({2});
    }

private Q_SLOTS:

    void whatWaitedIsHeldAndNewRequestsRun() {
        World world({"a"});
        const ControlId pause =
            world.record().all<AuditEntry>().at(world.run(Pause{{}, "backup"}).undoable[0]).control.value();
        const std::vector<BuildId> waited = world.flood("a", 4);
        const ControlId hold = world.restore();
        world.run(EndControl{pause});
        QCOMPARE(world.reasons(waited[0]), "restored");
        QCOMPARE(world.troubles(), "restored");
        QVERIFY(world.started.empty());

        const BuildId fresh = world.submit("a", "new");
        QVERIFY(fresh.value >= world.state.epoch() && world[fresh].inProgress());
        QCOMPARE(world.submit("a", "b3", "abc"), waited[3]);
        QVERIFY(world[waited[3]].inProgress());

        world.buildsTake = 1min;
        world.advance(5min);
        QCOMPARE(world.started.size(), 2U);
        world.run(EndControl{hold});
        world.advance(5min);
        QCOMPARE(world.started.size(), 5U);
    }

    void noRestoredInstanceIsHandedOutOrRemovedUntilAnOperatorHasChosen() {
        World world;
        addPool(world);
        const ControlId hold = world.restore();
        world.duties.passes = true;
        world.buildsTake = 1min;
        world.advance(48h);
        QCOMPARE(world.startedSites(Action::Remove), "");
        QCOMPARE(world.run(Claim{"shop"}).instance->name, "shop-3");
        VERIFY_HAS(refusalOf(world.attempt(RunPass{Pass::Prewarm})), "held since the restore");
        VERIFY_HAS(refusalOf(world.attempt(RemoveInstance{"shop-1"})), "may have been claimed");
        VERIFY_HAS(refusalOf(world.attempt(Resume{})), "end control");
        VERIFY_HAS(refusalOf(world.attempt(EndControl{hold})), "--keep-claimed");

        world.run(EndControl{.control = hold, .instances = RestoredInstances::KeepClaimed});
        world.advance(1h);
        QCOMPARE(world.instance("shop-1").status, InstanceStatus::Claimed);
        QCOMPARE(world.startedSites(Action::Remove), "");
        QCOMPARE(world.state.unclaimed({1}).size(), 2U);
    }

    void teardownsWaitUntilTheyAreConfirmed() {
        World world({"a"});
        const ControlId hold = world.restore();
        Draft draft(world.state, world.now);
        const Actor actor{"forge"};
        const HistoryRows nothing;
        const BuildId teardown = must(intake({draft, actor, nothing, noZones},
                                             {.site = {1}, .branch = "gone", .action = Action::Teardown}));
        Cycle cycle(world.state, world.now, noZones);
        const BuildId deploy = must(cycle.apply(Submit{"a", "main"}, actor)).builds[0];
        cycle.settle({.starts = true});
        QVERIFY(world.state.at(teardown).waiting() && world.state.at(deploy).inProgress());

        VERIFY_HAS(refusalOf(cycle.apply(EndControl{hold}, actor)), "destroy 1 environment: a · gone");
        must(cycle.apply(EndControl{.control = hold, .tearDown = true}, actor));
        cycle.settle({.starts = true});
        QVERIFY(cycle.apply(Report{deploy, 1, Report::Kind::Succeeded}, actor));
        cycle.settle({.starts = true});
        QVERIFY(world.state.at(teardown).inProgress());
    }

    void newsOfAnotherHandOffWithTheSameIdIsIgnored() {
        World world({"a"});
        world.run(Pause{{}, "wait", 1min});
        const BuildId id = world.submit("a", "main");
        Cycle cycle(world.state, world.now + 2min, noZones);
        cycle.draft().salt = 1234;
        cycle.settle({.starts = true});
        QCOMPARE(handOffKey(world.state.at(id)), "1-1234");
        for (const std::int64_t tag : {999, 1234}) {
            QVERIFY(world.state.at(id).inProgress());
            must(cycle.apply(Report{.build = id, .attempt = 1, .kind = Report::Kind::Succeeded, .tag = tag},
                             {"builder"}));
        }
        QCOMPARE(world.state.at(id).state, BuildState::Success);
    }

    void instancesCanBeReturnedToTheirPool() {
        World world;
        addPool(world);
        world.run(EndControl{.control = world.restore(), .instances = RestoredInstances::ReturnToPool});
        QCOMPARE(world.run(Claim{"shop"}).instance->name, "shop-1");
    }

    void keepingAsClaimedCancelsTheRemovalsThatWaited() {
        World world;
        addPool(world);
        world.run(Pause{Scope::site("shop-1"), "backup", 1min});
        const BuildId removal = world.run(RemoveInstance{"shop-1"}).builds[0];
        const BuildId inDoubt = world.run(RemoveInstance{"shop-2"}).builds[0];
        const ControlId hold = world.restore();
        VERIFY_HAS(refusalOf(world.attempt(StartNow{{removal}, "hurry"})), "could wipe");
        world.run(EndControl{.control = hold, .instances = RestoredInstances::KeepClaimed});
        QCOMPARE(world[removal].state, BuildState::Cancelled);
        QCOMPARE(world[inDoubt].stop, Stop::Cancel);
        QCOMPARE(world.instance("shop-1").status, InstanceStatus::Claimed);
    }
};

} // namespace headgate

HEADGATE_TEST(RestoresTest)
#include "restores_test.moc"
