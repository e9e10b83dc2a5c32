#include "tests/support/terminal.h"

#include <csignal>

namespace headgate {

/// What only the command line on the database's own side does. verbs_test.cpp has the rest.
class CliTest : public QObject {
    Q_OBJECT

    static Json ask(const Sandbox& box, const QString& line) {
        return box.start(wordsOf(line + " --json")).json();
    }

private Q_SLOTS:

    void theVerbsOfThisMachineWorkWithoutAScheduler() {
        Sandbox box;
        box.buildWith(":");
        box.run(AddSite{{.name = "a"}});
        for (const char* line :
             {"doctor", "simulate --incident", "drain --reason upgrade --wait", "resume"}) {
            Program verb = box.start(wordsOf(QString(line) + " --json"));
            QVERIFY2(verb.finish() == 0 && verb.json().is_structured(), line);
        }
        COMPARE_JSON(ask(box, "submit a main")["reasons"][0]["code"], "no_scheduler");
    }

    void aCommandThatIsRefusedOrOnlyTriedLeavesTheConfigurationAlone() {
        const Sandbox box;
        Program refused = box.start(wordsOf("site add b --run ./absent"));
        QCOMPARE(refused.finish(), 1);
        VERIFY_HAS(refused.err(), "does not exist");
        QCOMPARE(box.start(wordsOf("site add b --run true --dry-run")).finish(), 0);
        QVERIFY(!std::filesystem::exists(box.home.configFile()));
    }

    void aWrongSetUpSaysWhatToMendAndShowsNoPassword() {
        const Sandbox box;
        for (const auto& [name, value, words] :
             {std::tuple{"HEADGATE_DATABASE_URL", "postgresql://ana:hush@/db?host=/nonexistent",
                         "Cannot reach the database"},
              {"HEADGATE_DATABASE_URL", "postgresql://ana:hush@x@/db", "not valid"},
              {"HEADGATE_SITE_CAP", "-2", "HEADGATE_SITE_CAP is \"-2\""}}) {
            Program serve = box.start({"serve"}, {{name, value}});
            QCOMPARE(serve.finish(), 1);
            VERIFY_HAS(serve.err(), words);
            QCOMPARE(serve.err().find("hush"), std::string::npos);
        }
        box.write("headgate.toml", "\n[backends.local\n");
        Program doctor = box.start({"doctor"});
        QCOMPARE(doctor.finish(), 1);
        VERIFY_HAS(doctor.out(), "headgate.toml, line 2");
    }

    void theDemoRunsRealBuildsInAFolderOfItsOwn() {
        Sandbox box;
        Program serve = box.start({"serve", "--demo"});
        waitUntil([&] {
            const Json status = ask(box, "status --demo");
            return status["environment"] == "demo" && status["in_progress"] >= 8 && status["pending"] > 50;
        });
        VERIFY_HAS(dump(ask(box, "status --demo")["troubles"]), R"("subject":"agency/cms")");
        QVERIFY(box.state().all<Site>().empty());

        const auto runnersLeft = [&] {
            return std::ranges::count_if(
                std::filesystem::directory_iterator("/proc"), [&](const auto& process) {
                    QFile file(process.path() / "cmdline");
                    const QByteArray words = file.open(QIODevice::ReadOnly) ? file.readAll() : "";
                    return words.contains("headgate-runner") && words.contains(box.home.dataFolder.c_str());
                });
        };
        QVERIFY(runnersLeft() > 0);
        serve.signal(SIGTERM);
        serve.finish();
        waitUntil([&] { return runnersLeft() == 0; });
    }
};

} // namespace headgate

HEADGATE_TEST(CliTest)
#include "cli_test.moc"
