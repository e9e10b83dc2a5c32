#include "tests/ui/console_driver.h"

namespace headgate {

class ReleasesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void anImportedCommitIsGivenNoAge() {
        Sandbox box;
        box.buildWith("true");
        box.run(SaveApp{"shop"});
        box.run(ImportInstances{.rows = {{.name = "a", .app = "shop", .liveCommit = "aaa"}}});
        const ConsoleDriver driver(box);
        box.await(box.submit("a", "main", "bbb"), BuildState::Success);
        driver.console.context().go({"site", "a"});
        driver.awaitText("branchTable", "bbb");
        driver.click("rollBackButton");
        driver.awaitText("effect", "That commit was live when the site was imported");
    }

    void aRolloutHaltsAndIsRevertedAndASiteIsRolledBack() {
        Sandbox box;
        box.buildWith(
            R"([ "$HEADGATE_COMMIT $HEADGATE_SITE" != "bbb b" ] || { echo "error: no such partial"; exit 1; })");
        box.run(SaveApp{"shop"});
        box.run(ImportInstances{.rows = {{.name = "a", .app = "shop", .liveCommit = "aaa"},
                                         {.name = "b", .app = "shop", .liveCommit = "aaa"}}});
        const ConsoleDriver driver(box);
        driver.awaitText("status", "this console");
        driver.run("start a rollout");
        driver.type("commit", "bbb");
        driver.type("bake", "0s");
        driver.type("maxFailures", "0");
        driver.awaitText("effect", "Takes shop to bbb: 2 sites in 2 waves");
        driver.accept();
        driver.awaitText("rolloutStanding", "Halted: 1 failed in wave 2");
        driver.console.context().go({"overview"});
        driver.awaitText("underWayStanding0", "Halted");
        driver.click("showUnderWay0Button");
        driver.awaitText("rolloutSummary", "1 on aaa · 1 on bbb");
        driver.clickRow("targetTable", 2);
        driver.awaitText("buildLog", "no such partial");
        driver.click("revertRolloutButton");
        driver.accept();
        driver.awaitText("rolloutStanding", "Reverted: 2 put back");

        box.await(box.submit("a", "main", "ccc"), BuildState::Success);
        driver.clickRow("targetTable", 1);
        driver.run("open site");
        driver.awaitText("branchTable", "ccc");
        driver.click("rollBackButton");
        driver.awaitText("effect", "Deploys aaa");
        driver.awaitText("effect", ", and was not checked.");
        driver.accept();
        driver.awaitText("branchTable", "Pinned to aaa");
        driver.click("endControlButton");
        driver.accept();
        QCOMPARE(box.state().all<Control>().size(), 1U);
    }
};

} // namespace headgate

HEADGATE_TEST(ReleasesTest)
#include "releases_test.moc"
