#include "tests/ui/console_driver.h"

namespace headgate {

class FleetTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void aFleetIsImportedAndItsPassesSteered() {
        Sandbox box;
        box.buildWith(":");
        box.run(SaveApp{"shop", {.redeployDays = 7, .pool = 1}});
        box.run(Pause{Scope::gate(Gate::Prewarm), "until the import"});
        box.run(SetLimit{LimitKey::gateRate(Gate::Prewarm), 0});
        const ConsoleDriver driver(box);
        driver.awaitText("status", "this console");
        driver.run("import instances");
        driver.type("file", box.write("bad.csv", "name;app;created\na;shop;01/02/2026\n").c_str());
        driver.awaitText("details", "Line 2, created_at");
        driver.type(
            "file",
            box.write("fleet.csv",
                      "Name;App;Status\na;shop;\nb;shop;\nc;shop;\nd;shop;unclaimed\ne;shop;unclaimed\n")
                .c_str());
        driver.awaitText("effect", "Would import 5 instances");
        driver.awaitText("details", "will destroy d");
        driver.click("accept");
        driver.find("error");
        QVERIFY(box.state().all<Instance>().empty());
        driver.click("confirmShedding");
        driver.accept();

        driver.press(QKeySequence("Ctrl+4"));
        driver.click("redeployRateButton");
        driver.type("value", "2");
        driver.accept();
        driver.click("redeployRunButton");
        driver.awaitText("effect", "It would record 2 builds, and 2 would start now");
        driver.accept();
        driver.awaitText("redeployFigures", "2 of 2 this hour");
        driver.click("redeployRunButton");
        driver.awaitText("effect", "0 would start now");
        driver.accept();
        QCOMPARE(box.sql("SELECT count(*) FROM builds WHERE started_at IS NOT NULL"), "2");
    }

    void aPoolRefillsThroughRealProcesses() {
        Sandbox box;
        box.buildWith(markingScript(":"));
        const ConsoleDriver driver(box);
        driver.awaitText("status", "this console");
        driver.run("add an app");
        driver.type("name", "blog");
        driver.type("pool", "3");
        driver.accept();
        driver.press(QKeySequence("Ctrl+5"));
        driver.click("prewarmRunButton");
        driver.awaitText("effect", "It would record 3 builds");
        driver.accept();
        driver.awaitText("appTable", "blog|3|3|0|");
        driver.click("claimButton");
        driver.accept();
        driver.awaitText("appTable", "blog|3|2|0|0|0|0|1|");
        QCOMPARE(Marks(box).ends, 3);
    }
};

} // namespace headgate

HEADGATE_TEST(FleetTest)
#include "fleet_test.moc"
