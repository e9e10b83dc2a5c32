#include "models/core/scheduling/overlap.h"
#include "tests/support/world.h"

namespace headgate {

class OverlapTest : public QObject {
    Q_OBJECT

    static World publishing() {
        World world({"a"});
        world.run(Announce{.backends = {{.name = "local", .kind = "command", .publishes = true}}});
        world.set(LimitKey::siteCap("a"), 3);
        return world;
    }

    static Turn ask(World& world, BuildId id) {
        world.report(id, Report::Kind::ReadyToPublish);
        return turnOf(world[id]);
    }

private Q_SLOTS:

    void anOlderBuildThatIsOvertakenIsSkipped() {
        World world = publishing();
        const BuildId older = world.submit("a", "main", "aaa");
        const BuildId newer = world.submit("a", "main", "bbb");
        QCOMPARE(ask(world, newer), Turn::Go);
        world.restart();
        QCOMPARE(ask(world, older), Turn::Skip);
        world.report(newer);
        world.report(older, Report::Kind::Stopped);
        QCOMPARE(world[older].state, BuildState::Skipped);
        QCOMPARE(world.troubles(), "");
    }

    void aPublishStepThatHasBegunIsWaitedFor() {
        World world = publishing();
        const std::array ids{world.submit("a", "main", "aaa"), world.submit("a", "main", "bbb"),
                             world.submit("a", "main", "ccc")};
        QCOMPARE(ask(world, ids[0]), Turn::Go);
        QCOMPARE(ask(world, ids[1]), Turn::Wait);
        QCOMPARE(ask(world, ids[2]), Turn::Wait);
        QCOMPARE(turnOf(world[ids[0]]), Turn::Go);
        world.report(ids[0]);
        QCOMPARE(turnOf(world[ids[1]]), Turn::Skip);
        QCOMPARE(turnOf(world[ids[2]]), Turn::Go);
    }

    void aNewerBuildThatFailsLeavesTheOlderToPublish() {
        World world = publishing();
        const BuildId older = world.submit("a", "main", "aaa");
        world.report(world.submit("a", "main", "bbb"), Report::Kind::Failed);
        QCOMPARE(ask(world, older), Turn::Go);
    }

    void replaceCancelsOnlyEarlyAndTwiceRunningAtMost() {
        World world;
        world.run(AddSite{{.name = "a", .overlap = Overlap::Replace}});
        const BuildId first = world.submit("a", "main", "000");
        world.advance(10min);
        world.report(first);
        BuildId running = world.submit("a", "main", "111");
        for (const char* commit : {"222", "333"}) {
            const BuildId next = world.submit("a", "main", commit);
            QCOMPARE(world[running].stop, Stop::Replaced);
            world.report(std::exchange(running, next), Report::Kind::Stopped);
        }
        const BuildId patient = world.submit("a", "main", "444");
        QCOMPARE(world[running].stop, Stop::None);
        world.advance(10min);
        world.report(running);
        world.advance(6min);
        world.submit("a", "main", "555");
        QCOMPARE(world[patient].stop, Stop::None);
    }

    void aBuildThatAPinLetsGoIsNewerThanTheRollback() {
        World world = publishing();
        for (const char* commit : {"aaa", "bbb"}) {
            world.report(world.submit("a", "main", commit));
        }
        world.run(Pause{{}, "why"});
        const BuildId fix = world.submit("a", "main", "ccc");
        const BuildId rollback =
            world.run(Rollback{.site = "a", .branch = "main", .reason = "why"}).builds.front();
        world.run(Resume{});
        world.run(EndControl{world.state.all<Control>().begin()->first});
        QCOMPARE(ask(world, fix), Turn::Go);
        QCOMPARE(ask(world, rollback), Turn::Skip);
    }

    void replaceSparesABuildWhoseSuccessorIsShutIn() {
        World world;
        world.run(AddSite{{.name = "a", .overlap = Overlap::Replace}});
        const BuildId first = world.submit("a", "main", "000");
        world.advance(10min);
        world.report(first);
        const BuildId running = world.submit("a", "main", "111");
        world.run(AddWindow{.name = "w", .from = "09:00", .until = "12:00", .reason = "why"});
        world.submit("a", "main", "222");
        QCOMPARE(world[running].stop, Stop::None);
    }

    void orderedNeedsAPublishStep() {
        World world({"a"});
        VERIFY_HAS(refusalOf(world.attempt(EditSite{{.name = "a", .overlap = Overlap::Ordered}})),
                   "publishes in a step of its own");
        world.submit("a", "main", "aaa");
        QCOMPARE(world.reasons(world.submit("a", "main", "bbb")), "branch_busy");
    }
};

} // namespace headgate

HEADGATE_TEST(OverlapTest)
#include "overlap_test.moc"
