#include "app/store/administration.h"
#include "tests/ui/console_driver.h"
#include "ui/widgets/cell_delegate.h"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>

namespace headgate {

class SelectionTest : public QObject {
    Q_OBJECT

    static void addSites(Sandbox& box, int count) {
        for (int i = 1; i <= count; ++i) {
            box.run(AddSite{{.name = fmt::format("site{:02}", i)}});
        }
    }

    static void selectAllSites(const Seat& seat, int count) {
        seat.press(QKeySequence("Ctrl+3"));
        seat.clickRow("siteTable", 1);
        seat.clickRow("siteTable", count, Qt::ShiftModifier);
    }

private Q_SLOTS:

    void anActionTakesAllSelectedSitesOrTheOneClicked() {
        Sandbox box;
        addSites(box, 18);
        const Seat seat(box);
        selectAllSites(seat, 18);
        seat.click("drainSiteButton");
        seat.accept();
        QCOMPARE(box.state().all<Control>().size(), 18U);

        auto* table = seat.find<ui::TableView>("siteTable");
        const QModelIndex twelfth = table->model()->index(11, 0);
        table->scrollTo(twelfth);
        QTest::mouseClick(table->viewport(), Qt::RightButton, {}, table->visualRect(twelfth).center());
        seat.click("requestBuildButton");
        seat.accept();
        QCOMPARE(box.state().load().waiting(), 18);

        seat.press(QKeySequence("Ctrl+3"));
        seat.console.window()->findChild<QAction*>("showSiteBuilds")->trigger();
        waitUntil([&] { return std::ranges::count(seat.textOf("buildTable"), '\n') == 1; });
        VERIFY_HAS(seat.textOf("buildTable"), "site12");
    }

    void resumingSeveralSitesEndsWhatTheCommandLineWould() {
        Sandbox box;
        addSites(box, 2);
        const Seat seat(box);
        for (const std::string& who : {seat.session().identity().user, std::string("bo")}) {
            must(box.attempt(
                Together{{Pause{Scope::site("site01"), "why"}, Pause{Scope::site("site02"), "why"}}}, who));
        }
        waitUntil([&] { return seat.session().state().all<Control>().size() == 4; });
        selectAllSites(seat, 2);
        seat.click("resumeSiteButton");
        seat.accept();
        QCOMPARE(box.sql("SELECT string_agg(owner, ' ') FROM controls WHERE ended_at IS NULL"), "bo bo");
    }

    void anEmptiedFieldWidensNothing() {
        Sandbox box;
        addSites(box, 1);
        const Seat seat(box);
        for (const auto& [action, field] :
             std::vector<std::pair<QString, QString>>{{"pauseAll", "span"},
                                                      {"drain", "span"},
                                                      {"pauseSite", "scopeSite"},
                                                      {"drainSite", "scopeSite"},
                                                      {"requestBuild", "site"},
                                                      {"requestBuild", "branch"},
                                                      {"addApp", "name"},
                                                      {"addSite", "name"}}) {
            seat.console.window()->findChild<QAction*>(action)->trigger();
            QWidget* widget = seat.find(field);
            (widget->inherits("QLineEdit") ? qobject_cast<QLineEdit*>(widget)
                                           : widget->findChild<QLineEdit*>())
                ->clear();
            seat.click("accept");
            seat.find("error");
            seat.click("reject");
        }
        QCOMPARE(box.sql("SELECT count(*) FROM audit WHERE via = 'console'") +
                     box.sql("SELECT count(*) FROM builds"),
                 "00");
    }

    void endingTheHoldAfterARestoreTakesAChoice() {
        Sandbox original;
        original.run(SaveApp{"shop", {}});
        original.run(
            ImportInstances{.rows = {{.name = "spare", .app = "shop", .status = InstanceStatus::Unclaimed}}});
        must(backUp(original.database, original.home.dataFolder / "all.dump"));
        Sandbox box;
        must(restore(box.database, original.home.dataFolder / "all.dump"));
        const Seat seat(box);
        seat.awaitText("bannerText", "Held since a restore");
        seat.click("bannerEndButton");
        seat.click("accept");
        seat.awaitText("error", "Choose");
        seat.find<QComboBox>("instances")->setCurrentIndex(0);
        seat.accept();
        QCOMPARE(box.sql("SELECT status FROM instances"), "claimed");
    }

    void aTypoInTheConfigurationLeavesTheConsoleUsable() {
        Sandbox box;
        box.write("headgate.toml", "[backends.local");
        const Seat seat(box);
        seat.awaitText("noticeText", "headgate.toml");
        seat.press(QKeySequence("Ctrl+P"));
        seat.accept();
        QVERIFY(isPaused(box.state(), {}));
    }

    void aShortenedNameNeverReadsAsAnotherSites() {
        const QFontMetrics metrics{QFont()};
        const Cell cell = nameCell("agency-c/site12", " · dependabot/npm-1");
        for (int width = metrics.horizontalAdvance("agency-c"); width < metrics.horizontalAdvance(cell.text);
             ++width) {
            const QString shown = ui::shortened(cell, metrics, width);
            QVERIFY2(shown.startsWith("agency-c/site12 · ") || shown.endsWith("12"), qPrintable(shown));
        }
    }
};

} // namespace headgate

HEADGATE_TEST(SelectionTest)
#include "selection_test.moc"
