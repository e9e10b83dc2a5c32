#include "app/store/connection.h"
#include "tests/support/proxy.h"
#include "tests/support/served.h"
#include "tests/ui/console_driver.h"

#include <QMenu>

namespace headgate {

class InstallationsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void eachHasItsColourItsAddressesAndTheOthersTroubles() {
        Sandbox staging;
        Sandbox production;
        const Sandbox laptop;
        staging.write("headgate.toml", "");
        const Proxy toStaging(staging);
        const Proxy toProduction(production);
        const Served served(staging);
        production.run(Together{{AddSite{{.name = "blog"}}, Pause{Scope::all(), "A move"}}});
        laptop.write(
            "headgate.toml",
            fmt::format("[http]\npublic_url = 'https://laptop.example.org'\n[databases.staging]\nurl = "
                        "'{}'\n[databases.production]\nurl = '{}'\n",
                        toStaging.url(), toProduction.url()));

        ConsoleDriver driver(laptop, {.profile = "staging"});
        const QColor ofStaging = driver.console.context().colour;
        driver.awaitText("othersTroubles", "production: paused, 1 trouble");
        driver.console.context().go({"settings"});
        driver.click("copyGiteaButton");
        driver.awaitText("noticeText", served.url("/v1/webhooks/gitea"));
        driver.press(QKeySequence("Ctrl+P"));
        driver.awaitText("installation", "staging");
        driver.click("reject");

        driver.click("environment");
        const auto actions = driver.find<QMenu>("installations")->actions();
        QCOMPARE(actions.at(1)->text(), "Open production · paused, 1 trouble");
        actions.at(1)->trigger();
        waitUntil([&] { return driver.console.context().environment == "production"; });
        driver.settle();
        QVERIFY(ofStaging.isValid() && driver.console.context().colour.isValid() &&
                driver.console.context().colour != ofStaging);
        COMPARE_JSON(laptop.start({"installations", "--json"}).json().size(), 2);
    }

    void aGlanceUpgradesNothing() {
        const Sandbox other;
        const Proxy server(other);
        Connection(server.url())
            .script("CREATE ROLE team LOGIN; CREATE ROLE olga LOGIN; CREATE ROLE vic LOGIN");
        Connection(server.url()).script("CREATE DATABASE stored OWNER team");
        Connection(server.url("team", "stored"))
            .script(contentOf(HEADGATE_SOURCE "/tests/fixtures/0.2.0/database.sql"));
        const Sandbox laptop;
        laptop.write("headgate.toml",
                     fmt::format("[databases.old]\nurl = '{}'\n", server.url("team", "stored")));
        const ConsoleDriver driver(laptop);
        driver.awaitText("othersTroubles", "trouble");
        std::string version;
        Connection(server.url("team", "stored"))
            .script("SELECT schema_version FROM headgate.head", [&](auto fields) { version = *fields[0]; });
        QCOMPARE(version, "9");
    }

    void aMistypedDatabaseIsNotSaved() {
        const Sandbox box;
        box.write("headgate.toml", "");
        const ConsoleDriver driver(box);
        driver.console.context().go({.page = "settings", .intent = ui::PageIntent::AddDatabase});
        driver.type("name", "production");
        driver.type("url", QStringLiteral("postgresql://ana@127.0.0.1:%1/headgate").arg(freePort()));
        driver.click("accept");
        driver.awaitText("error", "refused");
        QCOMPARE(contentOf(box.home.configFile()), "");
        QVERIFY(driver.session().live() && driver.console.context().target.profile.empty());
    }
};

HEADGATE_TEST(InstallationsTest)

} // namespace headgate

#include "installations_test.moc"
