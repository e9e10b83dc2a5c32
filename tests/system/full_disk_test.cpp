#include "tests/support/proxy.h"
#include "tests/support/sandbox.h"

#include <fstream>

#include <sched.h>
#include <sys/mount.h>

namespace headgate {

class FullDiskTest : public QObject {
    Q_OBJECT

    /// In a namespace of our own, so that the small disk goes when this process does.
    struct SmallDisk : QTemporaryDir {
        ~SmallDisk() { ::umount2(qPrintable(path()), MNT_DETACH); }

        /// Returns the file that takes up the room.
        [[nodiscard]] std::string fill() const {
            const std::string ballast = filePath("ballast").toStdString();
            for (std::ofstream file(ballast); file << std::string(4096, 'x') << std::flush;) {
            }
            return ballast;
        }

        const bool mounted = ::unshare(CLONE_NEWNS) == 0 &&
                             ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
                             ::mount("tmpfs", qPrintable(path()), "tmpfs", 0, "size=120m") == 0;
    };

private Q_SLOTS:

    void init() {
        if (!SmallDisk().mounted) {
            QSKIP("This user may not mount a small file system.");
        }
    }

    void aFullDataFolderIsATroubleAndBuildsWaitForRoom() {
        const SmallDisk disk;
        Sandbox box;
        const Proxy server(box);
        box.write(disk.filePath("headgate.toml").toStdString(),
                  "[backends.local]\nkind = \"command\"\nrun = [\"true\"]\n");
        box.run(AddSite{{.name = "a"}});
        const std::string ballast = disk.fill();
        const Program serve(disk.path().toStdString(), {"serve"},
                            {{"HEADGATE_DATABASE_URL", server.url().c_str()}});
        const BuildId id = box.submit("a");
        waitUntil([&] {
            return dump(box.start({"status", "--json"}).json()["troubles"]).find("is full") !=
                   std::string::npos;
        });
        QVERIFY(box.build(id).waiting());
        std::filesystem::remove(ballast);
        box.await(id, BuildState::Success);
    }

    void aFullDiskWhilePublishingLeavesTheLiveSiteWhole() {
        const SmallDisk disk;
        Sandbox box;
        box.buildWith(
            R"(cd "$HEADGATE_WORK_DIR"; mkdir out; echo $HEADGATE_COMMIT > out/page; head -c 1M /dev/zero > out/big)",
            fmt::format("output = 'out'\npublish_to = '{}'\n", disk.filePath("{site}").toStdString()));
        box.run(AddSite{{.name = "a"}});
        const Program serve = box.start({"serve"});
        box.await(box.submit("a", "main", "aaa"), BuildState::Success);
        const std::string ballast = disk.fill();
        VERIFY_HAS(box.await(box.submit("a", "main", "bbb"), BuildState::Error).message, "No space left");
        QCOMPARE(contentOf(disk.filePath("a/page").toStdString()), "aaa\n");
        std::filesystem::remove(ballast);
        box.await(box.submit("a", "main", "ccc"), BuildState::Success);
        QCOMPARE(contentOf(disk.filePath("a/page").toStdString()), "ccc\n");
    }

    void aFullDiskIsNamedAndLosesNothingThatWasAcknowledged() {
        const SmallDisk disk;
        Sandbox box(disk.path());
        box.buildWith(":");
        box.run(Together{{AddSite{{.name = "a"}}, SetLimit{LimitKey::siteCap("a"), 8}, Pause{{}, "hold"}}});
        const Program serve = box.start({"serve"});
        const std::string ballast = disk.fill();

        int acknowledged = 0;
        std::string refusal;
        while (refusal.empty()) {
            Program submit = box.start({"submit", "a", fmt::format("{:x<200}{}", "", acknowledged)});
            acknowledged += int{submit.finish() == 0};
            refusal = submit.err();
            QVERIFY(acknowledged < 500);
        }
        VERIFY_HAS(refusal, "disk is full");

        std::filesystem::remove(ballast);
        waitUntil([&] { return box.start({"resume"}).finish() == 0; });
        waitUntil([&] { return box.state().load() == Load{}; });
        QCOMPARE(box.sql("SELECT count(*) FROM builds WHERE state = 'success'"),
                 std::to_string(acknowledged));
    }
};

} // namespace headgate

HEADGATE_TEST(FullDiskTest)
#include "full_disk_test.moc"
