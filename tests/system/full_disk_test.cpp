#include "tests/support/sandbox.h"

#include <fstream>

#include <sched.h>
#include <sys/mount.h>

namespace headgate {

class FullDiskTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void aFullDiskIsNamedAndLosesNothingThatWasAcknowledged() {
        // In a namespace of our own, so that the small disk goes when this process does.
        const QTemporaryDir disk;
        const QByteArray path = disk.path().toLocal8Bit();
        if (::unshare(CLONE_NEWNS) != 0 ||
            ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0 ||
            ::mount("tmpfs", path, "tmpfs", 0, "size=120m") != 0) {
            QSKIP("This user may not mount a small file system.");
        }
        const auto unmount = qScopeGuard([&] { ::umount2(path, MNT_DETACH); });
        Sandbox box(disk.path());
        box.buildWith(":");
        box.run(Together{{AddSite{{.name = "a"}}, SetLimit{LimitKey::siteCap("a"), 8}, Pause{{}, "hold"}}});
        const Program serve = box.start({"serve"});
        const std::string ballast = disk.filePath("ballast").toStdString();
        for (std::ofstream file(ballast); file << std::string(4096, 'x') << std::flush;) {
        }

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
