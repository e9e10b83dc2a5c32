#include "tests/ui/console_driver.h"

#include <QAbstractItemView>

namespace headgate {

class TeamsAndWindowsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void aFloodingTeamIsCappedFromTheBannerAndGivenAWindow() {
        Sandbox box;
        box.buildWith(untilReleased);
        Together flood{{SetLimit{{LimitKind::GlobalCap}, 2}}};
        for (int i = 0; i < 30; ++i) {
            const std::string site = fmt::format("parks/{}", i);
            flood.commands.insert(flood.commands.end(), {AddSite{{.name = site}}, Submit{site, "main"}});
        }
        box.run(flood);
        const ConsoleDriver driver(box);
        driver.awaitText("bannerText", "Team parks holds 2 of 2 builders");
        driver.awaitText("pressureTable", "parks · 30 sites|2|28|0|");
        driver.awaitText("pressureTable", "27 more sites|2|25|0|");
        driver.clickRow("pressureTable", 1);
        driver.press(Qt::Key_Left);
        QCOMPARE(driver.textOf("pressureTable"), "parks · 30 sites|2|28|0||\n");
        QTest::mouseClick(driver.find<QAbstractItemView>("pressureTable")->viewport(), Qt::LeftButton, {},
                          {18, 10});
        driver.awaitText("pressureTable", "27 more sites");
        driver.click("pauseTeamButton");
        driver.accept();
        driver.awaitText("pressureTable", "parks (paused)");
        driver.click("noticeUndo");
        driver.awaitText("bannerText", "Team parks holds 2 of 2 builders");
        driver.click("bannerCapButton");
        driver.accept();
        driver.run("show teams");
        driver.awaitText("teamTable", "2 · override");
        driver.clickRow("teamTable", 1);
        driver.run("plan a window");
        driver.type("name", "night");
        driver.type("from", "22:00");
        driver.type("until", "22:00");
        driver.awaitText("effect", "no length");
        driver.type("until", "22:01");
        driver.accept();
        QCOMPARE(box.state().all<Window>().begin()->second.scope, Scope::team("parks"));
        driver.click("showTeamBuildsButton");
        driver.awaitText("buildTable", "Team parks at its cap");
    }
};

} // namespace headgate

HEADGATE_TEST(TeamsAndWindowsTest)
#include "team_flood_test.moc"
