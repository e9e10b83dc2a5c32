#include "tests/support/web.h"
#include "tests/ui/console_driver.h"

#include <QLineEdit>

namespace headgate {

class ApprovalsPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void aCommitIsApprovedInOneStep() {
        Sandbox box;
        box.buildWith("true");
        box.run(AddSite{{.name = "blog"}});
        const ConsoleDriver driver(box);
        box.await(box.submit("blog", "main", "1111111"), BuildState::Success);
        driver.console.context().go({"site", "blog"});
        driver.click("editSiteButton");
        driver.click("approval");
        driver.accept();
        box.submit("blog", "main", "2222222");
        const BuildId waiting = box.submit("blog", "main", "3333333");
        driver.console.context().go({"approvals"});
        driver.awaitText("approvalTable", "3333333");
        driver.click("approveButton");
        driver.awaitText("commitsSince", "2222222");
        driver.type("reason", "Read");
        driver.accept();
        QCOMPARE(box.await(waiting, BuildState::Success).commit, "3333333");

        driver.console.context().go({"site", "blog"});
        driver.run("Create a hook");
        driver.find("branch");
        driver.press(QKeySequence("Return"));
        waitUntil([&] { return driver.dialog() && driver.dialog()->objectName() == "hookShownDialog"; });
        VERIFY_HAS(driver.find<QLineEdit>("url")->text().toStdString(), "/hooks/");
    }

    void aDestinationIsTestedAndATrialConverted() {
        Sandbox box;
        FakeServer chat;
        box.buildWith("true", "[events.chat]\nformat = 'chat'\nurl = '" + chat.url() + "'\n");
        box.run(AddApp{"shop", {.trialDays = 7}});
        const SiteId trial = box.run(Claim{"shop"}).instance->instance.site();
        const ConsoleDriver driver(box);
        waitUntil([&] { return !driver.session().state().all<EventDestination>().empty(); });
        driver.console.context().go({.page = "activity", .intent = ui::PageIntent::ShowEvents});
        driver.awaitText("destinationTable", "production failing and recovering");
        driver.click("testDestinationButton");
        driver.awaitText("attemptTable", "HTTP 200");
        driver.click("resendEventButton");
        waitUntil([&] { return chat.requests().size() == 2; });

        driver.console.context().go({"pools"});
        driver.awaitText("instanceTable", "expires in");
        driver.clickRow("instanceTable", trial.value);
        driver.click("editTrialButton");
        driver.click("noTrial");
        driver.accept();
        QVERIFY(!box.state().at(Instance::idOf(trial)).trial);
    }
};

} // namespace headgate

HEADGATE_TEST(ApprovalsPageTest)
#include "approvals_test.moc"
