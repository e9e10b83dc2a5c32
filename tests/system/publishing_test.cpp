#include "tests/support/sandbox.h"

#include <csignal>

namespace headgate {

/// The real programs build two commits of one branch at once.
class PublishingTest : public QObject {
    Q_OBJECT

    /// A build waits for the file go-ID, and its publish step for out-ID.
    static void addSite(const Sandbox& box) {
        box.write("build.sh", "echo $HEADGATE_COMMIT >$HEADGATE_WORK_DIR/page; " + untilReleased);
        box.write("publish.sh",
                  "touch began-$HEADGATE_BUILD_ID; until [ -e out-$HEADGATE_BUILD_ID ]; do sleep 0.03; done; "
                  "cat $HEADGATE_WORK_DIR/page >>published; [ $HEADGATE_COMMIT != bad ]");
        box.write("headgate.toml", "[backends.local]\nkind = \"command\"\nrun = [\"sh\", "
                                   "\"build.sh\"]\npublish = [\"sh\", \"publish.sh\"]\n");
        QCOMPARE(box.start({"site", "add", "a", "--overlap", "ordered"}).finish(), 0);
    }

    static void awaitFile(const Sandbox& box, const std::string& name) {
        waitUntil([&] { return std::filesystem::exists(box.home.dataFolder / name); });
    }

private Q_SLOTS:

    void theNewerEndsFirstAndTheOlderIsNeverPublished() {
        Sandbox box;
        addSite(box);
        const Program serve = box.start({"serve"});
        const BuildId older = box.await(box.submit("a", "main", "aaa"), BuildState::Processing).id;
        const BuildId newer = box.await(box.submit("a", "main", "bbb"), BuildState::Processing).id;
        for (const char* file : {"out-1", "out-2", "go-2"}) {
            box.write(file, "");
        }
        box.await(newer, BuildState::Success);
        box.write("go-1", "");
        VERIFY_HAS(box.await(older, BuildState::Skipped).message, "Not published");
        QCOMPARE(contentOf(box.home.dataFolder / "published"), "bbb\n");
    }

    void theOrderHoldsThroughTheLeadersDeath() {
        Sandbox box;
        addSite(box);
        const Program first = box.start({"serve"});
        box.write("go", "");
        const BuildId older = box.submit("a", "main", "aaa");
        awaitFile(box, "began-1");
        const BuildId newer = box.submit("a", "main", "bad");
        waitUntil([&] { return box.build(newer).publishing == Publishing::Asked; });
        first.signal(SIGKILL);
        box.write("out-2", "");
        const Program second = box.start({"serve"});
        waitUntil([&] { return box.state().lease.term > 1; });
        QVERIFY(!std::filesystem::exists(box.home.dataFolder / "began-2"));
        box.write("out-1", "");
        box.await(older, BuildState::Success);
        VERIFY_HAS(box.await(newer, BuildState::Error).message, "Publishing failed");
        QCOMPARE(contentOf(box.home.dataFolder / "published"), "aaa\nbad\n");
    }
};

} // namespace headgate

HEADGATE_TEST(PublishingTest)
#include "publishing_test.moc"
