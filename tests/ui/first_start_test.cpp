#include "tests/ui/console_driver.h"

namespace headgate {

class FirstStartTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void aNewcomerBuildsAGitRepositoryAndFollowsItsLog() {
        Sandbox box;
        box.write("build.sh", "set -e; git clone -q -b \"$HEADGATE_BRANCH\" origin \"$HEADGATE_WORK_DIR\"\n"
                              "(cd \"$HEADGATE_WORK_DIR\"; sh render.sh)\n" +
                                  untilReleased + "; echo published");
        QCOMPARE(
            QProcess::execute(
                "sh",
                {"-ec",
                 "cd $0; git init -q -b main origin; cd origin; echo 'echo rendered 3 pages' > render.sh; "
                 "git add .; git -c user.name=Test -c user.email=test@example.org commit -qm First",
                 box.home.dataFolder.c_str()}),
            0);
        const ConsoleDriver driver(box);
        driver.click("addSiteButton");
        driver.type("name", "org/blog");
        driver.type("command", "sh build.sh && more");
        driver.click("accept");
        driver.awaitText("error", "needs a shell");
        driver.type("command", "sh build.sh");
        driver.type("folder", box.home.dataFolder.c_str());
        driver.accept();

        driver.awaitText("effect", "Starts at once");
        driver.accept();
        driver.awaitText("buildLog", "rendered 3 pages");
        driver.awaitText("buildTable", "processing");
        box.write("go", "");
        driver.awaitText("buildLog", "published");
        driver.awaitText("buildFacts", "Success");

        driver.console.window()->close();
        driver.awaitText("effect", "no build starts");
        QVERIFY(driver.console.window()->isVisible());
    }

    void theDemoIsOneClickAwayAndEveryPageIsNamed() {
        const Sandbox box;
        ConsoleDriver driver(box);
        driver.click("tryDemoButton");
        waitUntil([&] { return driver.console.context().target.demo; });
        driver.settle();
        VERIFY_HAS(driver.textOf("environment"), "demo");
        driver.click("troubleSignButton");
        driver.awaitText("troubleTable", "agency/cms has");
        driver.console.window()->resize(1280, 690);
        for (int page = 1; page <= 9; ++page) {
            driver.press(QKeySequence(QStringLiteral("Ctrl+%1").arg(page)));
            QTest::qWait(0);
            QVERIFY(driver.console.window()->minimumSizeHint().width() <= 1280 &&
                    driver.console.window()->minimumSizeHint().height() <= 690);
            for (const QWidget* widget : driver.console.window()->findChildren<QWidget*>()) {
                const auto* label = qobject_cast<const QLabel*>(widget);
                QVERIFY(!label || label->textFormat() == Qt::PlainText);
                const bool control = widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
                                     !widget->focusProxy() && !widget->inherits("QTabBar");
                QVERIFY2(!control || (!widget->accessibleName().isEmpty() && !widget->objectName().isEmpty()),
                         widget->metaObject()->className());
            }
        }
    }

    void filtersAndTheThemeSurviveARestart() {
        Sandbox box;
        box.run(Together{{AddSite{{.name = "alpha"}}, AddSite{{.name = "beta"}}}});
        {
            const ConsoleDriver driver(box);
            driver.press(QKeySequence("Ctrl+3"));
            driver.clickTab("sitesTabs", "Queues");
            driver.type("sitesFilter", "BET");
            driver.press(QKeySequence("Ctrl+9"));
            QTest::keyClicks(driver.find("theme"), "Dark");
        }
        const ConsoleDriver driver(box);
        driver.press(QKeySequence("Ctrl+3"));
        driver.clickTab("sitesTabs", "Queues");
        driver.awaitText("siteTable", "beta");
        QCOMPARE(driver.textOf("siteTable").find("alpha"), std::string::npos);
        QVERIFY(driver.console.window()->palette().window().color().lightness() < 60);
    }

    void theChatIsNotSetUpWhereTheLeaderCouldNotUseIt() {
        Sandbox box;
        box.buildWith(":");
        box.run(AddSite{{.name = "a"}});
        const Program serve = box.start({"serve"});
        waitUntil([&] { return box.state().lease.term > 0; });
        const ConsoleDriver driver(box);
        driver.press(QKeySequence("Ctrl+9"));
        driver.click("editAlertsButton");
        driver.type("url", "http://127.0.0.1:9/hook");
        driver.click("accept");
        driver.awaitText("error", "cannot read this desktop's keychain");
        QCOMPARE(contentOf(box.home.configFile()).find("alerts"), std::string::npos);
    }
};

} // namespace headgate

HEADGATE_TEST(FirstStartTest)
#include "first_start_test.moc"
