#include "tests/support/proxy.h"
#include "tests/ui/console_driver.h"

namespace headgate {

class IncidentTest : public QObject {
    Q_OBJECT

    /// Builds 1 to `count` of the site <b>noisy</b>, which run until they are released.
    static void flood(Sandbox& box, int count) {
        box.buildWith(untilReleased);
        Together all{{AddSite{{.name = "<b>noisy"}}}};
        for (int i = 1; i <= count; ++i) {
            all.commands.emplace_back(Submit{"<b>noisy", fmt::format("b{}", i)});
        }
        box.run(all);
    }

private Q_SLOTS:

    void aFloodIsStoppedWithTwoKeysAndTheStopUndone() {
        Sandbox box;
        flood(box, 30);
        const ConsoleDriver driver(box);
        driver.awaitText("bannerText", "<b>noisy has 28 builds waiting");
        driver.press(QKeySequence("Ctrl+B"));
        driver.find("reason");
        driver.press(Qt::Key_Return);
        driver.awaitText("pressureTable", "<b>noisy (paused)");
        QVERIFY(isPaused(box.state(), Scope::site("<b>noisy")));
        driver.click("noticeUndo");
        waitUntil([&] { return box.state().all<Control>().empty(); });
        QCOMPARE(box.history.audit({}).front().via, Channel::Console);
    }

    void aCapIsPreviewedAndAStaleEditRefused() {
        Sandbox box;
        flood(box, 8);
        const ConsoleDriver driver(box);
        driver.awaitText("inProgressTile", "2 / 10");
        driver.run("cap of noisy");
        driver.type("value", "5");
        // Not 15 min, less however long the first two have run.
        driver.awaitText("effect", "Starts 3 builds now. The backlog of 6 clears in 5 min, not 1");
        must(box.attempt(SetLimit{LimitKey::siteCap("<b>noisy"), 1}, "xavier"));
        driver.click("accept");
        driver.awaitText("error", "xavier");
        driver.type("span", "30 min");
        driver.accept();
        driver.awaitText("inProgressTile", "5 / 10");
        driver.press(QKeySequence("Ctrl+6"));
        driver.awaitText("controlTable", "Set to 5");
    }

    void aBuildHeldTwiceShowsBothReasonsAndNoStartTime() {
        Sandbox box;
        flood(box, 4);
        box.write("go-1", "");
        const ConsoleDriver driver(box);
        driver.press(QKeySequence("Ctrl+2"));
        box.await({3}, BuildState::Processing);
        driver.clickRow("buildTable", 4);
        driver.awaitText("buildFacts", "Starts in ");
        must(box.attempt(Pause{{}, "upgrade"}, "xavier"));
        driver.awaitText("pauseStatus", "xavier");
        for (const char* part :
             {"paused by xavier", "upgrade", "Site at its cap, 2 of 2 (#2, #3)", "No estimate"}) {
            driver.awaitText("buildFacts", part);
        }
        driver.click("startNowButton");
        driver.awaitText("details", "overrules: All builds paused");
        driver.type("reason", "hotfix");
        driver.accept();
        box.await({4}, BuildState::Processing);
    }

    void anActionTakesTheIdsThatWereSelected() {
        Sandbox box;
        flood(box, 10);
        box.run(MoveToFront{{{7}}});
        const ConsoleDriver driver(box);
        driver.press(QKeySequence("Ctrl+2"));
        driver.clickRow("buildTable", 7);
        driver.clickRow("buildTable", 9, Qt::ControlModifier);
        box.write("go-7", "");
        driver.awaitText("buildTable", "success");
        driver.click("cancelButton");
        driver.accept();
        driver.awaitText("noticeDetail", "#7 had already ended");
        QCOMPARE(
            box.sql(
                "SELECT string_agg(id::text, ' ') FROM builds WHERE state = 'cancelled' OR stop <> 'none'"),
            "9");
    }

    void aSilentDatabaseGreysTheDataAndWhatWasMissedAppears() {
        Sandbox box;
        flood(box, 1);
        Proxy proxy(box);
        box.write("headgate.toml", fmt::format("[databases.team]\nurl = \"{}\"\n", proxy.url()));
        const ConsoleDriver driver(box, {.profile = "team"});
        driver.awaitText("bannerText", "No scheduler");
        proxy.swallowing = true;
        box.submit("<b>noisy", "missed");
        driver.awaitText("staleText", "stopped answering");
        static_assert(Session::staleAfter + 1s <= 10s);
        QVERIFY(!driver.find("pauseAllButton")->isEnabled() && !driver.find("waitingTable")->isEnabled());
        QCOMPARE(driver.textOf("queuedTile"), "1");
        proxy.swallowing = false;
        driver.awaitText("waitingTable", "missed");
        QVERIFY(driver.find("pauseAllButton")->isEnabled());
    }

    void aViewerSeesEverythingAndCanChangeNothing() {
        Sandbox box;
        flood(box, 1);
        const Proxy proxy(box);
        QCOMPARE(box.start({"roles", "grant", "vic", "--role", "viewer", "--create"},
                           {{"HEADGATE_DATABASE_URL", proxy.url().c_str()}})
                     .finish(),
                 0);
        box.write("headgate.toml", fmt::format("[databases.team]\nurl = \"{}\"\n", proxy.url("vic")));
        const ConsoleDriver driver(box, {.profile = "team"});
        driver.awaitText("status", "vic (viewer)");
        driver.clickRow("waitingTable", 1);
        QVERIFY(!driver.find("pauseAllButton")->isEnabled() && !driver.find("cancelButton")->isEnabled());
    }

    void aDrainARampAndTheTimelineNeedOnlyTheKeyboard() {
        Sandbox box;
        flood(box, 6);
        const ConsoleDriver driver(box);
        driver.awaitText("inProgressTile", "2 / 10");
        driver.press(QKeySequence("Ctrl+D"));
        driver.press(Qt::Key_Return);
        driver.awaitText("pauseStatus", "Draining: 2 left");
        box.write("go-1", "");
        box.write("go-2", "");
        driver.awaitText("pauseStatus", "Drained");
        driver.press(QKeySequence("Ctrl+Shift+R"));
        driver.press(Qt::Key_1);
        driver.awaitText("effect", "Starts 1 build now");
        driver.press(Qt::Key_Return);
        driver.awaitText("inProgressTile", "1 / 10");
        driver.press(QKeySequence("Ctrl+E"));
        driver.type("file", (box.home.dataFolder / "incident.md").c_str());
        driver.press(Qt::Key_Return);
        driver.awaitText("noticeText", "Saved");
        VERIFY_HAS(contentOf(box.home.dataFolder / "incident.md"), "| drained |");
    }

    void theOnlySchedulerAsksBeforeItOpensAnotherDatabase() {
        Sandbox box;
        flood(box, 3);
        const ConsoleDriver driver(box);
        driver.awaitText("inProgressTile", "2 / 10");
        driver.console.context().reopen({.demo = true});
        driver.awaitText("effect", "no build starts");
        driver.click("reject");
        box.write("go-1", "");
        box.await({3}, BuildState::Processing);
    }

    void aPolicyIsTriedAndThenApplied() {
        Sandbox box;
        flood(box, 14);
        const ConsoleDriver driver(box);
        driver.awaitText("inProgressTile", "2 / 10");
        driver.press(QKeySequence("Ctrl+7"));
        driver.type("site_cap", "7");
        driver.awaitText("peakChanged", "7");
        QCOMPARE(driver.textOf("peakToday"), "2");
        QCOMPARE(box.state().load().inProgress, 2);
        driver.click("applyButton");
        driver.accept();
        QCOMPARE(box.state().load().inProgress, 7);

        QTest::keyClick(driver.find("whatIfWork"), Qt::Key_End); // The invented incident.
        driver.click("whatIfFifo");
        driver.awaitText("peakChanged", "10");
    }
};

} // namespace headgate

HEADGATE_TEST(IncidentTest)
#include "incident_test.moc"
