#include "tests/ui/console_driver.h"
#include "ui/context/actions.h"
#include "ui/context/notices.h"
#include "ui/widgets/lanes_view.h"

#include <QAction>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>

namespace headgate {

/// Figures lead to their rows, and back.
class AnswersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void lanesTilesAndUsageLeadToBuilds() {
        Sandbox box;
        box.buildWith("[ $HEADGATE_BRANCH != bad ] || { echo 'error: no theme'; exit 1; }; " + untilReleased);
        box.run(Together{{AddSite{{.name = "parks/a", .cap = 1}}, AddSite{{.name = "news"}}}});
        const ConsoleDriver driver(box);
        box.await(box.submit("news", "bad"), BuildState::Error);
        box.await(box.submit("parks/a"), BuildState::Processing);
        box.submit("parks/a", "later");
        auto* view = driver.find<ui::LanesView>("overviewLanesView");
        waitUntil([&] { return view->lanes().bars.size() == 2; });
        QVERIFY(view->lanes().bars[0].group != view->lanes().bars[1].group);

        QTest::mousePress(view, Qt::LeftButton, {}, {view->width() - 15, 20});
        QTest::mouseRelease(view, Qt::LeftButton, {}, {view->width(), 20});
        waitUntil(
            [&] { return view->lanes().to - view->lanes().from < 1min && view->lanes().bars.size() == 2; });
        for (const Qt::Key key : {Qt::Key_Up, Qt::Key_Up, Qt::Key_Return}) {
            QTest::keyClick(view, key);
        }
        driver.awaitText("buildLog", "no theme");
        driver.click("backButton");

        driver.awaitText("pendingTile", "1");
        driver.click("pendingTile");
        driver.awaitText("buildTable", "later");
        QVERIFY(driver.textOf("buildTable").find("news") == std::string::npos);

        driver.run("who used the builders");
        driver.awaitText("usageTable", "100 %");
        driver.clickRow("usageTable", 1);
        driver.press(Qt::Key_Return);
        driver.awaitText("buildTable", "bad");

        // A link's filters are gone when the page is next opened for itself.
        driver.run("go to overview");
        driver.click("backButton");
        QCOMPARE(driver.find<QComboBox>("stateFilter")->currentText(), "ran");
        driver.run("go to builds");
        driver.awaitText("buildTable", "later");
    }

    void usageAndTheLegendLeadToJustTheirBuilds() {
        Sandbox box;
        box.buildWith("true");
        const ConsoleDriver driver(box);
        for (const char* site : {"parks/gone", "parks/a", "b", "c", "d", "e", "f"}) {
            box.run(AddSite{{.name = site}});
            box.await(box.submit(site), BuildState::Success);
        }
        box.run(Together{{Submit{"parks/a", "never"}, Cancel{{BuildId{8}}}, RemoveSite{"parks/gone"}}});
        box.sql("UPDATE builds SET started_at = started_at - interval '1 min' WHERE id = 1");

        driver.press(Qt::CTRL | Qt::Key_U);
        driver.awaitText("usageTable", "parks");
        driver.clickRow("usageTable", 1);
        driver.press(Qt::Key_Return);
        driver.awaitText("buildTable", "parks/gone");
        driver.awaitText("buildCount", "2 builds");
        QVERIFY(driver.textOf("buildTable").find("never") == std::string::npos);

        driver.click("backButton");
        const auto* view = driver.find<ui::LanesView>("usageLanesView");
        driver.find("usageLanesGroup0Button");
        const std::vector<std::string> coloured = view->lanes().teams;
        driver.click("usageLanesGroup0Button");
        QCOMPARE(driver.find<QLineEdit>("siteFilter")->text(), "other teams");
        const auto others =
            std::ranges::count_if(Strings{"b", "c", "d", "e", "f"}, [&](const std::string& team) {
                return std::ranges::count(coloured, team) == 0;
            });
        const int ofParks = std::ranges::count(coloured, "parks") == 0 ? 3 : 0;
        QCOMPARE(std::ranges::count(coloured, "parks/gone"), 0);
        driver.awaitText("buildCount", counted(static_cast<std::size_t>(others + ofParks), "build"));
    }

    void noTextFieldSwallowsAShortcutAndUndoIsNotUndone() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        const ConsoleDriver driver(box);
        driver.run("go to builds");
        driver.awaitText("buildCount", "0 builds");
        for (const QAction* action : driver.console.context().actions->all()) {
            const QKeyCombination keys = action->shortcut()[0];
            QKeyEvent offer(QEvent::ShortcutOverride, keys.key(), keys.keyboardModifiers());
            offer.ignore();
            QCoreApplication::sendEvent(driver.find("buildsFilter"), &offer);
            // Undo and Delete mean the text, while it has the focus.
            QVERIFY2(!offer.isAccepted() || action->shortcut().isEmpty() ||
                         action->objectName() == "undoLast" || action->objectName() == "cancel",
                     qPrintable(action->objectName()));
        }

        driver.console.context().perform(Pause{Scope::all(), "why"});
        driver.click("noticeUndo");
        driver.awaitText("noticeText", "Undone");
        driver.run("undo my last change");
        driver.awaitText("noticeText", "nothing to undo");
    }

    void undoNeverReachesPastTheLastChange() {
        Sandbox box;
        const ConsoleDriver driver(box);
        driver.console.context().perform(Pause{Scope::all(), "A flood"});
        driver.awaitText("noticeText", "Paused");
        driver.console.context().perform(LeaveNote{"It is the CMS again"});
        driver.awaitText("noticeText", "Left a note");
        driver.press(QKeySequence("Ctrl+Z"));
        driver.awaitText("noticeText", "nothing to undo");
        QCOMPARE(box.state().all<Control>().size(), 1U);
    }

    void aClickGoesWhereItWasPressedThoughTheListOfPagesShifts() {
        Sandbox box;
        box.run(AddSite{{.name = "news"}});
        const ConsoleDriver driver(box);
        driver.run("open site news");
        auto* pages = driver.find<QListWidget>("navigation");
        const QListWidgetItem* site = pages->currentItem();
        QListWidgetItem* usage = pages->findItems("Usage", Qt::MatchExactly).front();
        const QPoint place = pages->visualItemRect(usage).center();
        QTest::mousePress(pages->viewport(), Qt::LeftButton, {}, place);
        waitUntil([&] { return site->isHidden(); });
        QTest::mouseMove(pages->viewport(), place + QPoint(1, 0));
        QTest::mouseRelease(pages->viewport(), Qt::LeftButton, {}, place);
        QVERIFY(pages->currentItem() == usage && usage->isSelected());
    }

    void theTotalAndTheExportCoverWhatIsNotListedYet() {
        Sandbox box;
        Together many{{AddSite{{.name = "a"}}}};
        for (int i = 0; i < 567; ++i) {
            many.commands.emplace_back(Submit{"a", fmt::format("b{}", i)});
        }
        box.run(many);
        box.run(Cancel{.criteria = {.site = "a"}});
        const ConsoleDriver driver(box);
        driver.run("go to builds");
        driver.awaitText("buildCount", "567 builds, 500 listed");
        driver.click("olderButton");
        driver.awaitText("buildTable", "b0|");
        driver.run("go to overview");
        driver.run("go to builds");
        waitUntil([&] { return driver.textOf("buildCount") == "567 builds"; });
        driver.click("exportBuildsButton");
        driver.type("file", (box.home.dataFolder / "all.csv").c_str());
        driver.accept();
        QCOMPARE(std::ranges::count(contentOf(box.home.dataFolder / "all.csv"), '\n'), 568);
        driver.type("timeFilter", "2020-01-01");
        driver.awaitText("buildCount", "0 builds");
    }
};

} // namespace headgate

HEADGATE_TEST(AnswersTest)
#include "answers_test.moc"
