#include "models/core/environments/kept_deploys.h"
#include "tests/support/checked_world.h"

namespace headgate {

class KeptDeploysTest : public QObject {
    Q_OBJECT

    static void keepThree(World& world) {
        world.run(Announce{.backends = {{.name = "local",
                                         .kind = "command",
                                         .publishes = true,
                                         .checksOut = true,
                                         .keeps = 3,
                                         .variables = {"*"}}}});
    }

    static BuildId deploy(World& world, const std::string& site, const std::string& commit) {
        const BuildId id = world.submit(site, "main", commit);
        world.report(id);
        return id;
    }

    static BuildId rollBack(World& world, const std::string& site, std::optional<BuildId> to = {}) {
        return world.run(Rollback{site, "main", to, "bad"}).builds.front();
    }

private Q_SLOTS:

    void goingBackNeedsNoBuilderButHeedsAPause() {
        World world({"a", "busy"});
        keepThree(world);
        const BuildId first = deploy(world, "a", "aaa");
        deploy(world, "a", "bbb");
        world.set({LimitKind::GlobalCap}, 1);
        world.flood("busy", 3);
        world.run(Pause{Scope::site("a"), "look first"});
        const BuildId back = rollBack(world, "a");
        QCOMPARE(world.reasons(back), "paused");
        world.run(Resume{Scope::site("a")});
        QVERIFY(world[back].inProgress());
        QCOMPARE(world[back].keptKey.str(), handOffKey(world[first]));
        world.report(back);
        QCOMPARE(liveCommitOf(world.state, world[back].site, "main"), "aaa");
        QCOMPARE(world.started.size(), 4U); // It has freed no slot for the busy site, either.
    }

    void aFollowerThatMissesTheStepsBetweenTwoStartsCountsTheBuilder() {
        World world({"a"});
        keepThree(world);
        deploy(world, "a", "aaa");
        deploy(world, "a", "bbb");
        Build again = world[rollBack(world, "a")];
        QCOMPARE(world.state.load().inProgress, 0);
        again.keptKey.clear();
        Changes changes;
        std::get<Batch<Build>>(changes.batches).rows = {again};
        world.state.apply(changes);
        QCOMPARE(world.state.load().inProgress, 1);
    }

    void aDeployThatIsGoneIsBuiltAgainWithinTheCaps() {
        World world({"a", "busy"});
        keepThree(world);
        deploy(world, "a", "aaa");
        deploy(world, "a", "bbb");
        world.set({LimitKind::GlobalCap}, 1);
        const BuildId other = world.submit("busy");
        const BuildId back = rollBack(world, "a");
        world.report(back, Report::Kind::NotKept);
        QVERIFY(world[back].waiting());
        world.report(other);
        QVERIFY(world[back].inProgress() && !world[back].republishes());
        QCOMPARE(world[back].commit, "aaa");
    }

    void onlyTheLatestAreKept() {
        World world({"a"});
        keepThree(world);
        const BuildId first = deploy(world, "a", "aaa");
        for (const char* commit : {"bbb", "ccc", "ddd"}) {
            deploy(world, "a", commit);
        }
        QVERIFY(!world[rollBack(world, "a", first)].republishes());
    }

    void aRevertPublishesTenAtOnce() {
        FleetWorld world(30);
        keepThree(world);
        for (const char* commit : {"bbb", "ccc"}) {
            world.rollOut(commit);
            world.work(3min);
        }
        world.set({LimitKind::GlobalCap}, 1);
        world.run(SteerRollout{RolloutId{2}, RolloutAction::Revert});
        QCOMPARE(std::ssize(world.state.inProgress()), mostRepublishedAtOnce);
        world.work(4s);
        QCOMPARE(world.sitesOn("bbb"), 30);
    }

    void aBadDeployOrRebuildGoesBackToWhatWasKept() {
        CheckedWorld world(1, true);
        keepThree(world);
        const BuildId good = world.submit("shop-0", "main", "bbb");
        world.pass(10s);
        world.submit("shop-0", "main", "bad1");
        world.pass(20s);
        QCOMPARE(world.standing("shop-0"), "bbb good");
        QCOMPARE(world.started.back().keptKey.str(), handOffKey(world[good]));
    }

    void aPushThatChangesNoneOfItsPathsIsSkippedUnlessInDoubt() {
        World world({"a"});
        keepThree(world);
        world.run(EditSite{{.name = "a", .paths = Strings{"apps/blog"}}});
        QCOMPARE(world[deploy(world, "a", "aaa")].comparedWith.str(), "");
        const BuildId pushed = world.submit("a", "main", "bbb");
        QCOMPARE(world[pushed].comparedWith.str(), "aaa");
        world.report(pushed, Report::Kind::Unchanged);
        QCOMPARE(world[pushed].state, BuildState::Skipped);
        world.advance(1h);
        QCOMPARE(world.started.size(), 2U);

        const BuildId asked = world.submit("a", "main", "bbb", Source::Manual);
        QCOMPARE(world[asked].comparedWith.str(), "");
        world.report(asked);
        world.run(SetVariables{{.site = "a"}, {{"COLOUR", "red"}}});
        QCOMPARE(world[world.submit("a", "main", "ccc")].comparedWith.str(), "");
    }

    void aRepositoryThatIsDownHoldsOnlyItsSite() {
        World world({"a", "b"});
        keepThree(world);
        const BuildId id = world.submit("a");
        for (int i = 0; i < 30; ++i) {
            world.report(id, Report::Kind::Postponed, "Its repository cannot be fetched");
            QVERIFY(world[id].waiting());
            world.report(world.submit("b"));
            world.advance(10min);
        }
        QVERIFY(world[id].inProgress());
    }
};

} // namespace headgate

HEADGATE_TEST(KeptDeploysTest)
#include "kept_deploys_test.moc"
