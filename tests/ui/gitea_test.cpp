#include "tests/support/real_gitea.h"
#include "tests/ui/console_driver.h"

namespace headgate {

/// From a real git push, through a real Gitea, to the console.
class GiteaTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void thirtyPushedBranchesBuildTwoAtATime() {
        if (RealGitea::program().isEmpty()) {
            QSKIP("Gitea is not installed.");
        }
        Sandbox box;
        const int ours = freePort();
        box.write("secret", "shared-secret");
        box.buildWith(markingScript(untilReleased),
                      fmt::format("[http]\nlisten = \"{}\"\n[webhooks]\nsecret_file = \"secret\"\n", ours));
        box.run(AddSite{{.name = "tester/site"}});
        const ConsoleDriver driver(box);

        const RealGitea gitea(ours);
        gitea.git("commit First; for i in $(seq 2 30); do git branch b$i; done; git push -q --all");

        waitUntil([&] { return box.state().load().pending == 28; }, 2min);
        driver.awaitText("pressureTable", "tester/site|2|0|28|");
        box.write("go", "");
        driver.awaitText("failedTileRemark", "of 30 failed");
        driver.awaitText("toLiveTileRemark", "median");
        const Marks marks(box);
        QCOMPARE(marks.ends, 30);
        QCOMPARE(marks.peak, 2);
    }
};

} // namespace headgate

HEADGATE_TEST(GiteaTest)
#include "gitea_test.moc"
