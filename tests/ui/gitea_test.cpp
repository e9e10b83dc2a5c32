#include "tests/support/real_gitea.h"
#include "tests/ui/console_driver.h"

namespace headgate {

/// From a real git push, through a real Gitea, to the console.
class GiteaTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void aRepositoryIsHostedWithNoScript() {
        if (RealGitea::program().isEmpty() || !canSandbox()) {
            QSKIP("Gitea is not installed, or bubblewrap cannot run.");
        }
        const RealGitea gitea(freePort());
        gitea.call("PATCH", "/repos/tester/site", {{"private", false}});
        gitea.git("echo one > page; git add page; commit First; git push -q origin main");
        const Sandbox box;
        const ConsoleDriver driver(box);
        driver.press(QKeySequence("Ctrl+Shift+N"));
        driver.type("repository", (gitea.url() + "/tester/site.git").c_str());
        auto* builtBy = driver.find<QComboBox>("backend");
        QTest::keyClicks(builtBy, "A git");
        driver.type("build", "sh -c 'mkdir public; cp page public'");
        driver.type("output", "public");
        driver.type("publishTo", (box.home.dataFolder / "www").c_str());
        driver.click("accept");
        waitUntil([&] { return driver.dialog() && driver.dialog()->objectName() != "siteDialog"; });
        driver.accept();
        const auto page = box.home.dataFolder / "www" / dnsLabelOf("tester/site") / "main/page";
        waitUntil([&] { return std::filesystem::exists(page); });
        QCOMPARE(contentOf(page), "one\n");
    }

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
#include "models/core/base/addresses.h"

#include <QComboBox>

#include "gitea_test.moc"
