#include "tests/ui/console_driver.h"
#include "ui/widgets/fleet_map_view.h"

namespace headgate {

class EnvironmentsTest : public QObject {
    Q_OBJECT

    static void push(Sandbox& box, const std::string& branch, char from, char to,
                     const std::string& subject) {
        const Push delivery{.forge = "gitea",
                            .repository = "org/web",
                            .branch = branch,
                            .before = std::string(from == 0 ? 0 : 40, from),
                            .after = std::string(40, to),
                            .commits = {{subject, "Ana"}}};
        for (const BuildId build : box.run(delivery).builds) {
            box.await(build, BuildState::Success);
        }
    }

private Q_SLOTS:

    void aCommitInTheFilterLeavesOutASiteThatOnlyWaitsForIt() {
        Sandbox box;
        box.buildWith("true");
        box.run(Together{
            {AddSite{{.name = "early"}}, AddSite{{.name = "late"}}, Pause{Scope::site("late"), "An audit"}}});
        const ConsoleDriver driver(box);
        box.submit("late", "main", "2222222");
        box.await(box.submit("early", "main", "2222222"), BuildState::Success);
        driver.console.context().go({"sites"});
        driver.awaitText("environmentTable", "late");
        driver.type("fleetFilter", "2222222");
        waitUntil([&] { return driver.textOf("environmentTable").find("late") == std::string::npos; });
        driver.awaitText("environmentTable", "early");
    }

    void aBadPushIsSeenOnTheMapAndTakenBack() {
        Sandbox box;
        box.buildWith("true");
        for (const std::string name : {"a", "b", "c"}) {
            box.run(AddSite{{.name = name, .repository = "org/web"}});
        }
        const ConsoleDriver driver(box);
        driver.awaitText("status", "this console");
        push(box, "main", 0, '1', "Add a <b>footer</b>");
        push(box, "main", '1', '2', "Break the header");
        push(box, "topic", 0, '3', "Try a menu");
        driver.console.context().go({"sites"});
        driver.awaitText("environmentTable", "Break the header");
        auto* map = driver.find<ui::FleetMapView>("fleetMap");
        waitUntil([&] { return map->map().commits.at(0) == "2222222" && map->map().byCommit.at(0) == 3; });

        driver.clickRow("environmentTable", 1);
        driver.click("rollBackButton");
        driver.awaitText("effect", "That commit is by ");
        driver.press(Qt::Key_Escape);

        driver.click("fleetKey0Button");
        waitUntil([&] { return driver.textOf("environmentTable").find("topic") == std::string::npos; });
        map->setFocus();
        driver.press(Qt::Key_Left);
        driver.press(Qt::SHIFT | Qt::Key_Right);
        driver.click("rollBackButton");
        driver.awaitText("effect", "Takes 2 environments back");
        driver.awaitText("details", "b · main goes back to 1111111 “Add a <b>footer</b>”");
        driver.accept();
        waitUntil([&] { return map->map().byStanding.at(static_cast<std::size_t>(Standing::Behind)) == 2; });

        driver.clickRow("environmentTable", 3);
        driver.click("rollBackFromButton");
        driver.awaitText("effect", "Rejects 2222222 “Break the header” in 3 environments");
        driver.accept();
        driver.awaitText("rolloutStanding", "Reverted");

        driver.console.context().go({"sites"});
        driver.type("fleetFilter", "menu");
        driver.clickRow("environmentTable", environmentOf(box.state(), SiteId{1}, "topic")->id.value);
        driver.click("tearDownButton");
        driver.accept();
        waitUntil([&] { return environmentOf(box.state(), SiteId{1}, "topic")->gone(); });
    }
};

} // namespace headgate

HEADGATE_TEST(EnvironmentsTest)
#include "environments_test.moc"
