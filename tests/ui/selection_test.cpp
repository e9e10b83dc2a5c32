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

    static void selectAllSites(const ConsoleDriver& driver, int count) {
        driver.press(QKeySequence("Ctrl+3"));
        driver.clickTab("sitesTabs", "Queues");
        driver.clickRow("siteTable", 1);
        driver.clickRow("siteTable", count, Qt::ShiftModifier);
    }

private Q_SLOTS:

    void anActionTakesAllSelectedSitesOrTheOneClicked() {
        Sandbox box;
        addSites(box, 18);
        const ConsoleDriver driver(box);
        selectAllSites(driver, 18);
        driver.click("drainSiteButton");
        driver.accept();
        QCOMPARE(box.state().all<Control>().size(), 18U);

        auto* table = driver.find<ui::TableView>("siteTable");
        const QModelIndex twelfth = table->model()->index(11, 0);
        table->scrollTo(twelfth);
        QTest::mouseClick(table->viewport(), Qt::RightButton, {}, table->visualRect(twelfth).center());
        driver.click("requestBuildButton");
        driver.accept();
        QCOMPARE(box.state().load().waiting(), 18);

        driver.press(QKeySequence("Ctrl+3"));
        driver.console.window()->findChild<QAction*>("showSiteBuilds")->trigger();
        waitUntil([&] { return std::ranges::count(driver.textOf("buildTable"), '\n') == 1; });
        VERIFY_HAS(driver.textOf("buildTable"), "site12");
    }

    void resumingSeveralSitesEndsWhatTheCommandLineWould() {
        Sandbox box;
        addSites(box, 2);
        const ConsoleDriver driver(box);
        for (const std::string& who : {driver.session().identity().user, std::string("bo")}) {
            must(box.attempt(
                Together{{Pause{Scope::site("site01"), "why"}, Pause{Scope::site("site02"), "why"}}}, who));
        }
        waitUntil([&] { return driver.session().state().all<Control>().size() == 4; });
        selectAllSites(driver, 2);
        driver.click("resumeSiteButton");
        driver.accept();
        QCOMPARE(box.sql("SELECT string_agg(owner, ' ') FROM controls WHERE ended_at IS NULL"), "bo bo");
    }

    void anEmptiedFieldWidensNothing() {
        Sandbox box;
        addSites(box, 1);
        const ConsoleDriver driver(box);
        for (const auto& [action, field] :
             std::vector<std::pair<QString, QString>>{{"pauseAll", "span"},
                                                      {"drain", "span"},
                                                      {"pauseSite", "scopeSite"},
                                                      {"drainSite", "scopeSite"},
                                                      {"requestBuild", "site"},
                                                      {"requestBuild", "branch"},
                                                      {"addApp", "name"},
                                                      {"addSite", "name"}}) {
            driver.console.window()->findChild<QAction*>(action)->trigger();
            QWidget* widget = driver.find(field);
            (widget->inherits("QLineEdit") ? qobject_cast<QLineEdit*>(widget)
                                           : widget->findChild<QLineEdit*>())
                ->clear();
            driver.click("accept");
            driver.find("error");
            driver.click("reject");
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
        const ConsoleDriver driver(box);
        driver.awaitText("bannerText", "Held since a restore");
        driver.click("bannerEndButton");
        driver.click("accept");
        driver.awaitText("error", "Choose");
        driver.find<QComboBox>("instances")->setCurrentIndex(0);
        driver.accept();
        QCOMPARE(box.sql("SELECT status FROM instances"), "claimed");
    }

    void aTypoInTheConfigurationLeavesTheConsoleUsable() {
        Sandbox box;
        box.write("headgate.toml", "[backends.local");
        const ConsoleDriver driver(box);
        driver.awaitText("noticeText", "headgate.toml");
        driver.press(QKeySequence("Ctrl+P"));
        driver.accept();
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
