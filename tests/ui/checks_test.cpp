#include "tests/support/web.h"
#include "tests/ui/console_driver.h"

namespace headgate {

class ChecksInTheConsoleTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void aCheckIsSetUpFromAnAddressAndItsVerdictShows() {
        Sandbox box;
        FakeServer site([](const http::Request&) { return http::Response{200, "Welcome"}; });
        box.buildWith("true");
        box.run(AddSite{{.name = "blog"}});
        const ConsoleDriver driver(box);
        driver.awaitText("status", "this console");
        driver.console.context().go({"site", "blog"});
        driver.run("set up a check");
        driver.type("url", site.url().c_str());
        driver.click("test");
        driver.awaitText("effect", "It passes on blog: HTTP 200.");
        driver.accept();
        waitUntil([&] { return !box.state().all<Check>().empty(); });

        driver.press(QKeySequence("Ctrl+9"));
        driver.click("editCheck-blogButton");
        driver.type("passes", "1");
        driver.type("status", "200, 401");
        driver.accept();
        waitUntil([&] { return box.state().all<Check>().begin()->second.passes == 1; });
        box.submit("blog", "main", "aaa");
        driver.console.context().go({"site", "blog"});
        driver.awaitText("branchTable", "good");
        driver.awaitText("siteFinding", site.url() + " · The last check, blog: HTTP 200.");
    }

    void aDeployThatFailsItsChecksShowsOnFleetAndInTheHistory() {
        Sandbox box;
        box.buildWith("true",
                      "[checks.up]\nkind = 'command'\nrun = ['sh', '-c', '[ $HEADGATE_COMMIT != bad ]']\n"
                      "sites = ['blog']\nevery = '1s'\npasses = 1\nwithin = '2s'\n");
        box.run(AddSite{{.name = "blog"}});
        const ConsoleDriver driver(box);
        waitUntil([&] { return !box.state().all<Check>().empty(); });
        box.submit("blog", "main", "aaa");
        driver.console.context().go({"site", "blog"});
        driver.awaitText("branchTable", "good");
        box.submit("blog", "main", "bad");
        driver.awaitText("siteHistoryTable", "Failed its checks");
        driver.console.context().go({"sites"});
        driver.awaitText("bannerText", "blog · main");
        driver.click("bannerRollButton");
        driver.awaitText("effect", "its verdict was good");
    }
};

} // namespace headgate

HEADGATE_TEST(ChecksInTheConsoleTest)
#include "checks_test.moc"
