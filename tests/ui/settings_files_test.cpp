#include "tests/ui/console_driver.h"
#include "ui/dialogs/dialogs.h"

#include <QCheckBox>

namespace headgate {

class SettingsFilesTest : public QObject {
    Q_OBJECT

    /// A field's widget is named as its member is: skip_markers has skipMarkers.
    template <class Record>
    static void verifyEveryFieldIsIn(const QDialog& dialog) {
        FieldTable<Record>::forEach([&](const StoredField& declared, auto, auto) {
            QString name = QString::fromStdString(std::string(declared.field.name));
            for (qsizetype at = name.indexOf('_'); at >= 0; at = name.indexOf('_')) {
                name.replace(at, 2, name.at(at + 1).toUpper());
            }
            const auto* field = dialog.findChild<QWidget*>(name);
            QVERIFY2(field && field->isVisible() && field->isEnabled(), qPrintable(name));
        });
    }

private Q_SLOTS:

    void theConsoleCanSetEveryFieldOfASiteAndOfAnApp() {
        Sandbox box;
        box.buildWith(":");
        box.run(AddSite{{.name = "a", .repository = "org/a", .previews = true}});
        const ConsoleDriver driver(box);
        ui::openSite(driver.console.context(), driver.session().state().siteNamed("a"));
        driver.type("standby", "spare");
        driver.type("previewTitles", "Preview*");
        verifyEveryFieldIsIn<Site>(*driver.dialog());
        driver.accept();
        QCOMPARE(box.state().siteNamed("a")->standby, "spare");
        QCOMPARE(box.state().siteNamed("a")->previewTitles, "Preview*");

        ui::openApp(driver.console.context(), nullptr);
        driver.type("name", "shop");
        verifyEveryFieldIsIn<AppPolicy>(*driver.dialog());
    }

    void theDifferenceIsShownAndARiskConfirmedBeforeAFileIsApplied() {
        Sandbox box;
        box.buildWith(":");
        box.run(AddSite{{.name = "a", .standby = "spare"}});
        const ConsoleDriver driver(box);
        const std::filesystem::path file = box.home.dataFolder / "fleet.toml";
        driver.run("Export settings");
        driver.type("file", file.c_str());
        driver.accept();
        VERIFY_HAS(contentOf(file), "standby = \"spare\"");

        box.write("fleet.toml", "[sites.a]\n[sites.b]\n");
        driver.run("Apply settings");
        driver.type("file", file.c_str());
        driver.awaitText("details", "Caution");
        driver.click("accept");
        driver.awaitText("error", "tick the box");
        QVERIFY(!box.state().siteNamed("b"));
        driver.click("confirm");
        driver.accept();
        QVERIFY(box.state().siteNamed("b"));
        QCOMPARE(box.state().siteNamed("a")->standby, "");
    }
};

} // namespace headgate

HEADGATE_TEST(SettingsFilesTest)
#include "ui/dialogs/dialogs.h"

#include "settings_files_test.moc"
