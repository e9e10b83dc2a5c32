#include "tests/ui/console_driver.h"

namespace headgate {

class VariablesPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void variablesAreSetImportedSpreadAndRemoved() {
        Sandbox box;
        box.buildWith(R"(echo "$COLOUR $KEY" > got)",
                      "site_variables = ['COLOUR', 'KEY']\n[backends.other]\nkind = 'command'\nrun = "
                      "['true']\nsite_variables = ['*']\n");
        box.run(AddSite{{.name = "blog", .backend = "local", .team = "parks"}});
        const ConsoleDriver driver(box);
        box.await(box.submit("blog", "main", "aaa"), BuildState::Success);
        box.run(SetVariables{{.team = "parks"}, {{"COLOUR", "grey"}}});
        driver.console.context().go({"site", "blog"});
        driver.click("showVariablesButton");
        driver.awaitText("variableTable", "COLOUR|grey|team parks|all|");
        driver.awaitText("outdated", "Outdated, until it is built again: main");

        driver.click("setVariableButton");
        driver.type("name", "KEY");
        driver.type("value", "sesame-42");
        driver.click("secret");
        driver.accept();
        driver.awaitText("variableTable", "KEY|(secret)|blog|production|");
        QCOMPARE(box.sql("SELECT count(*) FROM variables WHERE value LIKE '%sesame%'"), "0");

        driver.click("importVariablesButton");
        driver.type("file", box.write(".env", "export COLOUR='red'\nOTHER=1\n").c_str());
        driver.awaitText("effect", "Set the variables COLOUR, OTHER");
        driver.accept();
        driver.awaitText("variableTable", "The site's own outranks it");
        driver.awaitText("variableTable", "Back end local does not take it");

        driver.click("rebuildOutdatedButton");
        driver.awaitText("effect", "1 environment");
        driver.accept();
        waitUntil([&] { return contentOf(box.home.dataFolder / "got") == "red sesame-42\n"; });
        driver.press(QKeySequence("Alt+Left"));
        driver.awaitText("outdated", "A change counts from the next build");

        driver.clickRow("variableTable", 1);
        driver.click("unsetVariableButton");
        driver.accept();
        waitUntil([&] { return driver.textOf("variableTable").find("grey") == std::string::npos; });
    }
};

} // namespace headgate

HEADGATE_TEST(VariablesPageTest)
#include "variables_test.moc"
