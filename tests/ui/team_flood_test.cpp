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
        driver.clickRow("waitingTable", 30);
        driver.find("capSiteButton"); // In place of the team's, which is no longer selected.
        QVERIFY(!driver.find<QAbstractItemView>("pressureTable")->selectionModel()->hasSelection());
        driver.clickRow("pressureTable", 1);
        QVERIFY(!driver.find("startNowButton")->isEnabled());
        driver.click("pauseTeamButton");
        driver.accept();
        driver.awaitText("pressureTable", "parks (paused)");
        driver.click("noticeUndo");
        driver.awaitText("bannerText", "Team parks holds 2 of 2 builders");
        driver.click("bannerCapButton");
        driver.accept();
        driver.awaitText("bannerText", "Team parks is at its cap of 2");
        box.run(SetLimit{LimitKey::teamCap("parks"), 1, 1h, "lower"});
        driver.awaitText("bannerText", "Team parks is capped at 1, still holds 2 builders");
        driver.run("open site parks/29");
        driver.click("startNowButton"); // Nothing has been selected, and no reason is typed.
        driver.accept();
        box.await(BuildId{30}, BuildState::Processing);
        driver.press(Qt::CTRL | Qt::Key_K);
        driver.type("paletteInput", "extend");
        driver.awaitText("paletteList", "select what it is for first");
        driver.press(Qt::Key_Escape);
        driver.run("show teams");
        driver.awaitText("teamTable", "1 · override");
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
        driver.awaitText("buildTable", "Team parks over its cap");
    }
};

} // namespace headgate

HEADGATE_TEST(TeamsAndWindowsTest)
#include "team_flood_test.moc"
