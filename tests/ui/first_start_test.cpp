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
        const Seat seat(box);
        seat.click("addSiteButton");
        seat.type("name", "org/blog");
        seat.type("command", "sh build.sh && more");
        seat.click("accept");
        seat.awaitText("error", "needs a shell");
        seat.type("command", "sh build.sh");
        seat.type("folder", box.home.dataFolder.c_str());
        seat.accept();

        seat.awaitText("effect", "Starts at once");
        seat.accept();
        seat.awaitText("buildLog", "rendered 3 pages");
        seat.awaitText("buildTable", "processing");
        box.write("go", "");
        seat.awaitText("buildLog", "published");
        seat.awaitText("buildFacts", "Success");

        seat.console.window()->close();
        seat.awaitText("effect", "no build starts");
        QVERIFY(seat.console.window()->isVisible());
    }

    void theDemoIsOneClickAwayAndEveryPageIsNamed() {
        const Sandbox box;
        Seat seat(box);
        seat.click("tryDemoButton");
        waitUntil([&] { return seat.console.desk().target.demo; });
        seat.settle();
        QCOMPARE(seat.textOf("environment"), "demo");
        seat.awaitText("bannerText", "agency/cms has");
        seat.console.window()->resize(1280, 690);
        for (int page = 1; page <= 9; ++page) {
            seat.press(QKeySequence(QStringLiteral("Ctrl+%1").arg(page)));
            QTest::qWait(0);
            QVERIFY(seat.console.window()->minimumSizeHint().width() <= 1280 &&
                    seat.console.window()->minimumSizeHint().height() <= 690);
            for (const QWidget* widget : seat.console.window()->findChildren<QWidget*>()) {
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
            const Seat seat(box);
            seat.press(QKeySequence("Ctrl+3"));
            seat.type("sitesFilter", "BET");
            seat.press(QKeySequence("Ctrl+9"));
            QTest::keyClicks(seat.find("theme"), "Dark");
        }
        const Seat seat(box);
        seat.press(QKeySequence("Ctrl+3"));
        seat.awaitText("siteTable", "beta");
        QCOMPARE(seat.textOf("siteTable").find("alpha"), std::string::npos);
        QVERIFY(seat.console.window()->palette().window().color().lightness() < 60);
    }
};

} // namespace headgate

HEADGATE_TEST(FirstStartTest)
#include "first_start_test.moc"
