#include "tests/support/world.h"

namespace headgate {

class PushesTest : public QObject {
    Q_OBJECT

    static Push step(int to) {
        return {"github",
                fmt::format("delivery-{}", to),
                "Org/Site",
                "main",
                to == 1 ? "" : fmt::format("c{}", to - 1),
                fmt::format("c{}", to)};
    }

private Q_SLOTS:

    void inEveryOrderOfDeliveryNoOlderCommitReplacesANewer() {
        std::vector order{1, 2, 3, 4, 5};
        do {
            World world({"org/site"});
            world.set({LimitKind::GlobalCap}, 0);
            int newest = 0;
            for (const int to : order) {
                world.run(step(to));
                newest = std::max(newest, to);
                const std::string& commit = world[BuildId{1}].commit;
                QVERIFY2(commit.empty() || commit == fmt::format("c{}", newest),
                         fmt::format("{} after {} of {}", commit, to, fmt::join(order, " ")).c_str());
            }
        } while (std::ranges::next_permutation(order).found);
    }

    void aRedeliveryIsHarmlessEvenAfterItsBuildHasEnded() {
        World world({"org/site"});
        world.report(world.run(step(1)).builds.front());
        VERIFY_HAS(world.run(step(1)).summary, "Delivered already");
        QCOMPARE(world.started.size(), 1U);
    }

    void aForcedPushBackIsBuilt() {
        World world({"org/site"});
        world.set({LimitKind::GlobalCap}, 0);
        world.run(step(1));
        world.run(step(2));
        world.run(Push{"github", "forced", "org/site", "main", "c2", "c1"});
        QCOMPARE(world[BuildId{1}].commit, "c1");
    }

    void aForcedPushBackAfterALostDeliveryBuildsTheHead() {
        World world({"org/site"});
        world.report(world.run(step(1)).builds.front());
        world.report(world.run(step(2)).builds.front());
        const Receipt forced = world.run(Push{"github", "forced", "org/site", "main", "c3", "c1"});
        QCOMPARE(forced.builds.size(), 1U);
        QCOMPARE(world.started.back().id, forced.builds.front());
        QCOMPARE(world.started.back().commit, "");
    }

    void aReplayOfAStepThatTheBranchHasUndoneBuildsTheHead() {
        World world({"org/site"});
        world.set({LimitKind::GlobalCap}, 0);
        world.run(step(2));
        world.run(Push{"gitea", "forced", "org/site", "main", "c2", "c1"});
        world.run(Push{"gitea", "replay", "org/site", "main", "c1", "c2"});
        QCOMPARE(world[BuildId{1}].commit, "");
    }

    void aDeletedBranchCancelsItsWaitingBuild() {
        World world({"org/site"});
        world.set({LimitKind::GlobalCap}, 0);
        const BuildId id = world.run(step(1)).builds.front();
        world.run(Push{"github", "gone", "org/site", "main", "c1", ""});
        QCOMPARE(world[id].state, BuildState::Cancelled);
    }

    void whatIsIgnoredIsRecordedWithItsCause() {
        World world;
        VERIFY_HAS(world.run(step(1)).delivery->result, "\"Org/Site\" built nothing");
        VERIFY_HAS(world.troubles(), "unmatched_push");
        world.run(AddSite{{.name = "org/site", .branches = Strings{"release/*"}}});
        VERIFY_HAS(world.run(step(1)).delivery->result, "builds only release/*");
        QCOMPARE(world.run(Push{"gitea", "k", "org/site", "release/1", "", "c1"}).delivery->verdict,
                 Verdict::Built);
    }

    void othersDeploymentsCountUntilTheyTimeOutAndAreNeverCancelled() {
        World world({"a"});
        world.set({LimitKind::GlobalCap}, 1);
        world.run(OutsideDeployments{"local", {{"theirs", "elsewhere", "main"}}});
        const BuildId ours = world.submit("a");
        QCOMPARE(world.reasons(ours), "global_cap");
        world.advance(15min);
        QCOMPARE(world[ours].state, BuildState::Tasked);
        QCOMPARE(world[BuildId{1}].stop, Stop::None);
        QCOMPARE(world.audited("alert"), 1);
        world.run(OutsideDeployments{"local", {{"theirs", "elsewhere", "main"}}});
        QCOMPARE(world.state.load().inProgress, 1);
    }
};

} // namespace headgate

HEADGATE_TEST(PushesTest)
#include "pushes_test.moc"
