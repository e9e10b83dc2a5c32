#include "tests/support/terminal.h"

namespace headgate {

/// Each test runs twice: on the database, and through the API.
class ApplyTest : public QObject {
    Q_OBJECT

    static constexpr const char* otherBackend =
        "[backends.other]\nkind = \"command\"\nrun = [\"true\"]\nsite_variables = ['*']\n";

    static std::string everySetting() {
        return contentOf(HEADGATE_SOURCE "/tests/fixtures/every_setting.toml");
    }

    template <class Record>
    static void verifyNoneIsDefault(const Record& record) {
        FieldTable<Record>::forEach([&](const StoredField& declared, auto stored, auto) {
            QVERIFY2(record.*stored != Record{}.*stored, std::string(declared.field.name).c_str());
        });
    }

private Q_SLOTS:

    void initTestCase_data() { addBothClients(); } // NOLINT(readability-identifier-naming)

    void anExportAppliedToAnEmptyInstallationExportsTheSame() {
        Terminal first(":", otherBackend);
        first.write("fleet.toml", everySetting());
        first.run("apply fleet.toml");
        verifyNoneIsDefault(*first.box.state().siteNamed("org/cms"));
        verifyNoneIsDefault(first.box.state().appNamed("shop")->policy);
        const std::string exported = first.run("export");
        QCOMPARE(exported, everySetting());

        Terminal second(":", otherBackend);
        second.write("fleet.toml", exported);
        second.run("apply fleet.toml");
        QCOMPARE(second.run("export"), exported);
        const std::string audit = second.run("audit");
        QVERIFY(second.ask("apply fleet.toml --prune")["notes"].empty());
        QCOMPARE(second.run("audit"), audit);
    }

    void aBadFileIsRefusedByItsLineAndChangesNothing() {
        Terminal terminal;
        for (const auto& [rest, words] : {std::pair{"[sites.b]\ncolour = 1\n", "colour"},
                                          {"[sites.b]\ncap = \"two\"\n", "cap"},
                                          {"[sites.b]\npushes = 1\n", "pushes"},
                                          {"\n[sites.a]\n", "sites.a"},
                                          {"\n[sites.A]\n", "on line 1 too"},
                                          {"\n[sites.b]\nproduction = \"a..b\"\n", "a..b"}}) {
            terminal.write("fleet.toml", std::string("[sites.a]\ncap = 2\n") + rest);
            const std::string said = terminal.refusal("apply fleet.toml");
            VERIFY_HAS(said, words);
            VERIFY_HAS(foldCase(said), "line 4");
        }
        QCOMPARE(terminal.run("export"), "");
    }

    void aKeyLeftOutGoesBackToItsDefaultAndADroppedProtectionNeedsConfirming() {
        Terminal terminal;
        terminal.run("site add a --cap 3 --standby spare");
        terminal.write("fleet.toml", "[sites.a]\n");
        VERIFY_HAS(terminal.run("apply fleet.toml --dry-run"), "Caution");
        VERIFY_HAS(terminal.refusal("apply fleet.toml"), "--yes");
        QCOMPARE(terminal.box.state().siteNamed("a")->standby, "spare");
        terminal.run("apply fleet.toml --yes");
        QCOMPARE(terminal.run("export"), "[sites.a]\nbackend = \"local\"\n");
    }

    void onlyPruningRemovesAndNeverAnInstanceOrAControl() {
        Terminal terminal;
        for (const char* line :
             {"site add a", "site add b", "app add shop", "claim shop", "pause --reason why"}) {
            terminal.run(line);
        }
        terminal.write("fleet.toml", "[sites.a]\n[apps.shop]\n");
        terminal.write("empty.toml", "");
        terminal.run("apply fleet.toml");
        terminal.start("apply empty.toml --prune --yes").finish();
        VERIFY_HAS(terminal.run("export"), "[sites.b]");
        VERIFY_HAS(terminal.run("apply fleet.toml --prune"), "Remove site b");
        QCOMPARE(terminal.run("export").find("[sites.b]"), std::string::npos);
        QCOMPARE(terminal.ask("instances").size(), 1U);
        QCOMPARE(terminal.ask("controls").size(), 1U);
    }

    void aSiteThatNamesNoBackEndGetsTheDefault() {
        Terminal terminal(":", otherBackend);
        VERIFY_HAS(terminal.refusal("site add a"), "other");
        terminal.served->stop();
        terminal.box.write("headgate.toml",
                           "default_backend = \"other\"\n" + contentOf(terminal.box.home.configFile()));
        terminal.served->start();
        COMPARE_JSON(terminal.ask("site add a")["backend"], "other");
        terminal.write("fleet.toml", "[sites.b]\n");
        terminal.run("apply fleet.toml");
        QCOMPARE(terminal.box.state().siteNamed("b")->backend, "other");
    }
};

} // namespace headgate

HEADGATE_TEST(ApplyTest)
#include "apply_test.moc"
