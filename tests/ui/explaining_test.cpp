#include "tests/ui/console_driver.h"
#include "ui/pages/page.h"
#include "ui/widgets/bar_chart.h"
#include "ui/widgets/table_view.h"

#include <QClipboard>
#include <QListWidget>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QTextBlock>

namespace headgate {

class ExplainingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void failuresAreReadByCauseAndRetriedOneFirst() {
        Sandbox box;
        box.buildWith(
            R"(seq 40; if [ -e full ]; then echo "Error: ENOSPC: no space left on device, write '/w/$HEADGATE_BUILD_ID'"; seq 3; exit 1; fi)");
        box.write("full", "");
        const ConsoleDriver driver(box);
        for (const char* site : {"a", "b", "c", "d"}) {
            box.run(AddSite{{.name = site}});
            box.await(box.submit(site, "main", "81d0c4e"), BuildState::Error);
        }
        driver.click("bannerShowButton");
        driver.awaitText("causeTable", "write '…'. Cause 1 · 4 builds of 4 sites");
        driver.awaitText("causeTable", "The commit 81d0c4e");
        driver.awaitText("failureExcerpt", "41  Error: ENOSPC");
        const QList<double> bars = driver.find<ui::BarChart>("failureChart")->content().sets.at(0).values;
        QCOMPARE(std::accumulate(bars.begin(), bars.end(), 0.0), 4);

        driver.click("showBuildButton");
        waitUntil([&] {
            return driver.find<QPlainTextEdit>("buildLog")->textCursor().block().text().contains("ENOSPC");
        });
        driver.run("no space left on");
        driver.awaitText("buildCount", "4 builds");

        std::filesystem::remove(box.home.dataFolder / "full");
        driver.press(QKeySequence("Ctrl+Shift+F"));
        driver.click("retryOneFirstButton");
        driver.awaitText("installation", "local");
        driver.accept();
        driver.awaitText("failureSummary", "None still fails");
    }

    void aPastedHashShowsWhyItIsNotLive() {
        Sandbox box;
        box.buildWith("true");
        box.run(Together{{AddSite{{.name = "blog", .branches = Strings{"main"}, .repository = "org/blog"}},
                          Pause{Scope::team("blog"), "An audit"}}});
        box.run(Push{.forge = "gitea",
                     .repository = "org/blog",
                     .branch = "main",
                     .after = std::string(40, 'a'),
                     .commits = {{"A new menu", "Ana"}}});
        box.run(AddSite{{.name = "picky", .branches = Strings{"release"}, .repository = "org/blog"}});
        box.run(Push{
            .forge = "gitea", .repository = "org/blog", .branch = "release", .after = std::string(40, 'b')});
        box.submit("blog", "first-try");
        const ConsoleDriver driver(box);
        driver.console.context().go({"site", "blog"});
        driver.awaitText("siteRules", "Repository org/blog, followed · builds pushes to main");
        driver.awaitText("siteHolds", "An audit");
        driver.awaitText("branchTable", "first-try");
        driver.clickTab("siteTabs", "Pushes");
        driver.awaitText("sitePushTable", "ignored|Not built here: it builds only main");

        driver.console.context().go({"activity"});
        driver.clickTab("activityTabs", "Pushes");
        driver.type("pushFilter", "ana");
        driver.awaitText("deliveryTable", "aaaaaaa  A new menu|Ana");

        driver.run("aaaaaaaa");
        driver.awaitText("wayTable", "An audit");
        driver.awaitText("waySteps", "Received from gitea");
        driver.click("startNowButton");
        QCOMPARE(driver.find<QComboBox>("reason")->currentText(), "");
        driver.accept();
        driver.awaitText("wayTable", "Live for");
    }

    void aTroubleIsTakenSnoozedAndHandedOver() {
        Sandbox box;
        box.buildWith("true");
        box.run(Together{
            {AddSite{{.name = "noisy"}}, AddSite{{.name = "mine"}}, SetLimit{{LimitKind::WaitingLimit}, 5},
             SetLimit{.key = LimitKey::siteCap("noisy"), .value = 0, .reason = "It mines coins"}}});
        for (const char* branch : {"a", "b", "c", "d", "e"}) {
            box.submit("noisy", branch);
        }
        const ConsoleDriver driver(box);
        driver.awaitText("waitingTable", "noisy · a, and 4 more of that site");
        QCOMPARE(driver.find<ui::TableView>("waitingTable")->model()->rowCount(), 1);
        driver.click("troubleSignButton");
        driver.click("takeTroubleButton");
        driver.awaitText("troubleTable", "Taken by");
        driver.click("snoozeTroubleButton");
        driver.type("reason", "They know");
        driver.accept();
        driver.awaitText("troubleSignButton", "1 snoozed");

        driver.press(QKeySequence("Ctrl+H"));
        driver.click("leaveNoteButton");
        driver.type("text", "Ask <them> on Monday");
        driver.accept();
        driver.awaitText("handoverTable", "Ask <them> on Monday");
        driver.awaitText("handoverTable",
                         "The cap of noisy is 0, which blocks all its builds. It mines coins|tester|");
        driver.click("copyHandoverButton");
        VERIFY_HAS(QGuiApplication::clipboard()->text().toStdString(), "): It mines coins");
        driver.press(QKeySequence("F1"));
        driver.awaitText("helpText", "What one shift leaves");
        driver.awaitText("helpTerms", "Cap: The most builds");
    }

    void windowsAndManySitesAreEdited() {
        Sandbox box;
        box.buildWith("true");
        box.run(Together{
            {AddSite{{.name = "a"}}, AddSite{{.name = "parks/b"}},
             AddWindow{.name = "night", .from = "Fri 22:00", .until = "Fri 23:00", .reason = "Backups"}}});
        const ConsoleDriver driver(box);
        driver.console.context().go({"controls"});
        driver.clickRow("windowTable", 1);
        driver.click("editWindowButton");
        driver.type("until", "Fri 23:30");
        driver.accept();
        driver.awaitText("windowTable", "Fri 22:00 to Fri 23:30");
        QCOMPARE(box.state().all<Window>().begin()->second.reason, "Backups");

        driver.console.context().go({.page = "sites", .intent = ui::PageIntent::ShowTeams});
        driver.awaitText("teamTable", "parks|1|");
        driver.clickTab("sitesTabs", "Queues");
        driver.clickRow("siteTable", 1);
        driver.clickRow("siteTable", 2, Qt::ControlModifier);
        driver.click("editSiteButton");
        driver.type("nightly", "main");
        driver.accept();
        QVERIFY(box.state().at(SiteId{1}).nightly == Strings{"main"} &&
                box.state().at(SiteId{2}).nightly == Strings{"main"});
    }

    void theDemoHasAPastAndEveryPageFitsHalfAScreen() {
        const Sandbox box;
        const ConsoleDriver driver(box, {.demo = true});
        waitUntil([&] { return !driver.session().state().all<Rollout>().empty(); });
        driver.console.context().go({"failures"});
        for (const char* shared :
             {"The commit 81d0c4e “Drop the old client”", "The team news", "Only the time"}) {
            driver.awaitText("causeTable", shared);
        }
        driver.console.context().go({"sites"});

        driver.find("fleetKey3Button");
        driver.console.context().go({"usage"});
        waitUntil([&] { return !driver.find<ui::BarChart>("trendChart")->content().sets.empty(); });
        QVERIFY(driver.find<ui::BarChart>("trendChart")->content().sets.at(0).values.count(0) <= 1);

        const auto* navigation = driver.find<QListWidget>("navigation");
        int listed = 0;
        for (int line = 0; line < navigation->count(); ++line) {
            listed += navigation->isRowHidden(line) ? 0 : 1;
        }
        QCOMPARE(listed, 11);
        QCOMPARE(driver.console.window()->menuBar()->actions().size(), 9);
        for (const char* page : {"overview", "troubles", "sites", "approvals", "site", "variables",
                                 "failures", "builds", "trace", "rollouts", "gates", "pools", "summary",
                                 "controls", "usage", "whatIf", "activity", "settings"}) {
            driver.console.context().go({page, "city/news"});
            QCoreApplication::processEvents();
            const QSize least = driver.console.window()->minimumSizeHint();
            QString widths;
            for (const auto* each : driver.console.window()->findChildren<ui::Page*>()) {
                widths +=
                    QStringLiteral("%1 %2, ").arg(each->objectName()).arg(each->minimumSizeHint().width());
            }
            QVERIFY2(least.width() <= 960 && least.height() <= 720, qPrintable(widths));
        }
    }
};

HEADGATE_TEST(ExplainingTest)

} // namespace headgate

#include "explaining_test.moc"
