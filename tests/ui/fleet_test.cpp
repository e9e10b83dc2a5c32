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
        const Seat seat(box);
        seat.awaitText("status", "this console");
        seat.run("import instances");
        seat.type("file", box.write("bad.csv", "name;app;created\na;shop;01/02/2026\n").c_str());
        seat.awaitText("details", "Line 2, created_at");
        seat.type(
            "file",
            box.write("fleet.csv",
                      "Name;App;Status\na;shop;\nb;shop;\nc;shop;\nd;shop;unclaimed\ne;shop;unclaimed\n")
                .c_str());
        seat.awaitText("effect", "Would import 5 instances");
        seat.awaitText("details", "will destroy d");
        seat.click("accept");
        seat.find("error");
        QVERIFY(box.state().all<Instance>().empty());
        seat.click("confirmShedding");
        seat.accept();

        seat.press(QKeySequence("Ctrl+4"));
        seat.click("redeployRateButton");
        seat.type("value", "2");
        seat.accept();
        seat.click("redeployRunButton");
        seat.awaitText("effect", "It would record 2 builds, and 2 would start now");
        seat.accept();
        seat.awaitText("redeployFigures", "2 of 2 this hour");
        seat.click("redeployRunButton");
        seat.awaitText("effect", "0 would start now");
        seat.accept();
        QCOMPARE(box.sql("SELECT count(*) FROM builds WHERE started_at IS NOT NULL"), "2");
    }

    void aPoolRefillsThroughRealProcesses() {
        Sandbox box;
        box.buildWith(markingScript(":"));
        const Seat seat(box);
        seat.awaitText("status", "this console");
        seat.run("add an app");
        seat.type("name", "blog");
        seat.type("pool", "3");
        seat.accept();
        seat.press(QKeySequence("Ctrl+5"));
        seat.click("prewarmRunButton");
        seat.awaitText("effect", "It would record 3 builds");
        seat.accept();
        seat.awaitText("appTable", "blog|3|3|0|");
        seat.click("claimButton");
        seat.accept();
        seat.awaitText("appTable", "blog|3|2|0|0|0|0|1|");
        QCOMPARE(Marks(box).ends, 3);
    }
};

} // namespace headgate

HEADGATE_TEST(FleetTest)
#include "fleet_test.moc"
