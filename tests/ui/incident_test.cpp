#include "tests/support/database_proxy.h"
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
        const Seat seat(box);
        seat.awaitText("bannerText", "<b>noisy has 28 builds waiting");
        seat.press(QKeySequence("Ctrl+B"));
        seat.find("reason");
        seat.press(Qt::Key_Return);
        seat.awaitText("pressureTable", "<b>noisy (paused)");
        QVERIFY(isPaused(box.state(), Scope::site("<b>noisy")));
        seat.click("noticeUndo");
        waitUntil([&] { return box.state().all<Control>().empty(); });
        QCOMPARE(box.history.audit({}).front().via, Channel::Console);
    }

    void aCapIsPreviewedAndAStaleEditRefused() {
        Sandbox box;
        flood(box, 8);
        const Seat seat(box);
        seat.awaitText("inProgressTile", "2 / 10");
        seat.run("cap of noisy");
        seat.type("value", "5");
        // Not 15 min, less however long the first two have run.
        seat.awaitText("effect", "Starts 3 builds now. The backlog of 6 clears in 5 min, not 1");
        must(box.attempt(SetLimit{LimitKey::siteCap("<b>noisy"), 1}, "xavier"));
        seat.click("accept");
        seat.awaitText("error", "xavier");
        seat.type("span", "30 min");
        seat.accept();
        seat.awaitText("inProgressTile", "5 / 10");
        seat.press(QKeySequence("Ctrl+6"));
        seat.awaitText("controlTable", "Set to 5");
    }

    void aBuildHeldTwiceShowsBothReasonsAndNoStartTime() {
        Sandbox box;
        flood(box, 4);
        box.write("go-1", "");
        const Seat seat(box);
        seat.press(QKeySequence("Ctrl+2"));
        box.await({3}, BuildState::Processing);
        seat.clickRow("buildTable", 4);
        seat.awaitText("buildFacts", "Starts in ");
        must(box.attempt(Pause{{}, "upgrade"}, "xavier"));
        seat.awaitText("pauseStatus", "xavier");
        for (const char* part :
             {"paused by xavier", "upgrade", "Site at its cap, 2 of 2 (#2, #3)", "No estimate"}) {
            seat.awaitText("buildFacts", part);
        }
        seat.click("startNowButton");
        seat.awaitText("details", "overrules: All builds paused");
        seat.type("reason", "hotfix");
        seat.accept();
        box.await({4}, BuildState::Processing);
    }

    void anActionTakesTheIdsThatWereSelected() {
        Sandbox box;
        flood(box, 10);
        box.run(MoveToFront{{{7}}});
        const Seat seat(box);
        seat.press(QKeySequence("Ctrl+2"));
        seat.clickRow("buildTable", 7);
        seat.clickRow("buildTable", 9, Qt::ControlModifier);
        box.write("go-7", "");
        seat.awaitText("buildTable", "success");
        seat.click("cancelButton");
        seat.accept();
        seat.awaitText("noticeDetail", "#7 had already ended");
        QCOMPARE(
            box.sql(
                "SELECT string_agg(id::text, ' ') FROM builds WHERE state = 'cancelled' OR stop <> 'none'"),
            "9");
    }

    void aSilentDatabaseGreysTheDataAndWhatWasMissedAppears() {
        Sandbox box;
        flood(box, 1);
        DatabaseProxy proxy(box);
        box.write("headgate.toml", fmt::format("[databases.team]\nurl = \"{}\"\n", proxy.url()));
        const Seat seat(box, {.profile = "team"});
        seat.awaitText("bannerText", "No scheduler");
        proxy.swallowing = true;
        box.submit("<b>noisy", "missed");
        seat.awaitText("staleText", "stopped answering");
        static_assert(Session::staleAfter + 1s <= 10s);
        QVERIFY(!seat.find("pauseAllButton")->isEnabled() && !seat.find("waitingTable")->isEnabled());
        QCOMPARE(seat.textOf("queuedTile"), "1");
        proxy.swallowing = false;
        seat.awaitText("waitingTable", "missed");
        QVERIFY(seat.find("pauseAllButton")->isEnabled());
    }

    void aViewerSeesEverythingAndCanChangeNothing() {
        Sandbox box;
        flood(box, 1);
        const DatabaseProxy proxy(box);
        QCOMPARE(box.start({"roles", "grant", "vic", "--role", "viewer", "--create"},
                           {{"HEADGATE_DATABASE_URL", proxy.url().c_str()}})
                     .finish(),
                 0);
        box.write("headgate.toml", fmt::format("[databases.team]\nurl = \"{}\"\n", proxy.url("vic")));
        const Seat seat(box, {.profile = "team"});
        seat.awaitText("status", "vic (viewer)");
        seat.clickRow("waitingTable", 1);
        QVERIFY(!seat.find("pauseAllButton")->isEnabled() && !seat.find("cancelButton")->isEnabled());
    }

    void aDrainARampAndTheTimelineNeedOnlyTheKeyboard() {
        Sandbox box;
        flood(box, 6);
        const Seat seat(box);
        seat.awaitText("inProgressTile", "2 / 10");
        seat.press(QKeySequence("Ctrl+D"));
        seat.press(Qt::Key_Return);
        seat.awaitText("pauseStatus", "Draining: 2 left");
        box.write("go-1", "");
        box.write("go-2", "");
        seat.awaitText("pauseStatus", "Drained");
        seat.press(QKeySequence("Ctrl+Shift+R"));
        seat.press(Qt::Key_1);
        seat.awaitText("effect", "Starts 1 build now");
        seat.press(Qt::Key_Return);
        seat.awaitText("inProgressTile", "1 / 10");
        seat.press(QKeySequence("Ctrl+E"));
        seat.type("file", (box.home.dataFolder / "incident.md").c_str());
        seat.press(Qt::Key_Return);
        seat.awaitText("noticeText", "Saved");
        VERIFY_HAS(contentOf(box.home.dataFolder / "incident.md"), "| drained |");
    }

    void theOnlySchedulerAsksBeforeItOpensAnotherDatabase() {
        Sandbox box;
        flood(box, 3);
        const Seat seat(box);
        seat.awaitText("inProgressTile", "2 / 10");
        seat.console.desk().reopen({.demo = true});
        seat.awaitText("effect", "no build starts");
        seat.click("reject");
        box.write("go-1", "");
        box.await({3}, BuildState::Processing);
    }

    void aPolicyIsTriedAndThenApplied() {
        Sandbox box;
        flood(box, 14);
        const Seat seat(box);
        seat.awaitText("inProgressTile", "2 / 10");
        seat.press(QKeySequence("Ctrl+7"));
        seat.type("site_cap", "7");
        seat.awaitText("peakChanged", "7");
        QCOMPARE(seat.textOf("peakToday"), "2");
        QCOMPARE(box.state().load().inProgress, 2);
        seat.click("applyButton");
        seat.accept();
        QCOMPARE(box.state().load().inProgress, 7);

        QTest::keyClick(seat.find("whatIfWork"), Qt::Key_End); // The invented incident.
        seat.click("whatIfFifo");
        seat.awaitText("peakChanged", "10");
    }
};

} // namespace headgate

HEADGATE_TEST(IncidentTest)
#include "incident_test.moc"
