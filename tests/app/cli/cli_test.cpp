#include "tests/support/sandbox.h"

#include <csignal>

namespace headgate {

class CliTest : public QObject {
    Q_OBJECT

    static Strings wordsOf(const QString& line) {
        Strings words;
        for (const QString& word : QProcess::splitCommand(line)) {
            words.push_back(word.toStdString());
        }
        return words;
    }

    static Json ask(const Sandbox& box, const QString& line) {
        return box.start(wordsOf(line + " --json")).json();
    }

private Q_SLOTS:

    void everyVerbThatScriptsRelyOnWorksAndSpeaksJson() {
        Sandbox box;
        box.buildWith(":");
        box.write("sites.csv", "name,cap\nb,3\n");
        box.write("fleet.csv", "name,app\nshop-a,shop\n");
        box.state();
        for (const char* line : {"site add a --cap 1",
                                 "submit a main --commit abc123",
                                 "submit a other",
                                 "cap set --site a 2 --for 30m --reason busy",
                                 "undo 2",
                                 "cap set --default 3",
                                 "cap set --global 7",
                                 "gate set redeploy 5 --for 1h",
                                 "pause --site a --reason why --for 30m",
                                 "resume --site a --ramp 5",
                                 "pause --gate nightly --reason why",
                                 "resume --gate nightly",
                                 "drain --reason upgrade --wait",
                                 "promote 2",
                                 "promote 2 --now --reason hotfix",
                                 "cancel 1",
                                 "retry 1",
                                 "app add shop --redeploy-days 7 --beta-days 1 --pool 2 --refresh-days 14",
                                 "import sites sites.csv",
                                 "import instances fleet.csv",
                                 "claim shop",
                                 "pass run prewarm --dry-run",
                                 "pass run redeploy",
                                 "pass schedule nightly --at 02:30 --zone America/New_York",
                                 "token create bot --role submitter",
                                 "status",
                                 "doctor",
                                 "timeline",
                                 "simulate --incident"}) {
            Program verb = box.start(wordsOf(QString(line) + " --json"));
            QVERIFY2(verb.finish() == 0, qPrintable(line + QString::fromStdString(": " + verb.err())));
            QVERIFY2(verb.json().is_structured(), line);
        }
        for (const char* list : {"sites", "builds", "audit", "instances", "apps", "gates", "limits",
                                 "controls", "tokens", "pass list"}) {
            const Json items = ask(box, list);
            QVERIFY2(items.is_array() && !items.empty(), list);
            QCOMPARE(box.start(wordsOf(list)).finish(), 0);
        }
        QCOMPARE(ask(box, "builds --all --site A").size(), 3U);
        QCOMPARE(ask(box, "builds --site a").size(), 2U);
        QCOMPARE(box.sql("SELECT count(*) FROM builds WHERE source = 'prewarm'"), "0");
        COMPARE_JSON(ask(box, "status")["global_cap"], 7);
        const Json build = ask(box, "submit b main");
        for (const char* key : {"id", "site", "branch", "commit", "source", "action", "state", "reasons",
                                "requested_at", "started_at", "finished_at"}) {
            QVERIFY2(build.contains(key), key);
        }
        COMPARE_JSON(build["reasons"][0]["code"], "no_scheduler");
        Program token = box.start(wordsOf("token create second --role viewer"));
        token.finish();
        QVERIFY(QRegularExpression("^hg_[0-9a-f]{64}\n\\z").match(token.out().c_str()).hasMatch());
    }

    void badInputNamesItsCauseAndChangesNothing() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        const std::string before = box.sql("SELECT sequence FROM head");
        const std::vector<std::tuple<const char*, int, const char*>> cases{
            {"submit nope main", 1, "no site named \"nope\""},
            {"submit a bad..name", 1, "bad..name"},
            {"cap set --global -1", 1, "from 0 to"},
            {"cap set --global ten", 2, "not a whole number"},
            {"cap set 3", 2, "Give one of"},
            {"pause", 2, "--reason"},
            {"pause --reason why --for 30", 2, "30m"},
            {"site add A", 1, "already"},
            {"site add b --run ./absent", 1, "does not exist"},
            {"cancel 99", 1, "#99"},
            {"gate set weekly 3", 1, "The gates are"},
            {"import sites absent.csv", 1, "absent.csv"},
            {"frobnicate", 2, "--help"}};
        for (const auto& [line, status, words] : cases) {
            Program verb = box.start(wordsOf(QString(line) + " --json"));
            QVERIFY2(verb.finish() == status, line);
            VERIFY_HAS(verb.err(), words);
            QVERIFY(verb.json().contains("error"));
        }
        QCOMPARE(box.sql("SELECT sequence FROM head"), before);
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

    void usersTextCannotSteerATerminalOrASpreadsheet() {
        Sandbox box;
        box.run(Pause{{}, "=cmd()\x1b[2J|x"});
        for (const auto& [line, shown] :
             {std::pair{"audit", "=cmd() [2J"}, {"timeline --csv", "\"'=cmd()"}, {"timeline", "\\[2J\\|x"}}) {
            Program verb = box.start(wordsOf(line));
            verb.finish();
            VERIFY_HAS(verb.out(), shown);
        }
    }

    void theDemoRunsRealBuildsInAFolderOfItsOwn() {
        Sandbox box;
        Program serve = box.start({"serve", "--demo"});
        waitUntil([&] {
            const Json status = ask(box, "status --demo");
            return status["environment"] == "demo" && status["in_progress"] >= 8 && status["pending"] > 50;
        });
        COMPARE_JSON(ask(box, "status --demo")["troubles"][0]["subject"], "agency/cms");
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

    void aCommaWithinANameOrAPatternSeparatesNothing() {
        Sandbox box;
        box.buildWith(":");
        box.run(Together{{AddSite{{.name = "a,b"}}, AddSite{{.name = "c"}}, AddSite{{.name = "d"}}}});
        QCOMPARE(box.start({"rollout", "start", "--site", "a,b", "--site", "c,d", "--reason", "r"}).finish(),
                 0);
        QCOMPARE(box.state().all<RolloutTarget>().size(), 3U);
        QCOMPARE(box.start({"site", "edit", "c", "--branches", "main,/^v[0-9]{1,3}$/"}).finish(), 0);
        QCOMPARE(box.state().siteNamed("c")->branches, (Strings{"main", "/^v[0-9]{1,3}$/"}));
    }
};

} // namespace headgate

HEADGATE_TEST(CliTest)
#include "cli_test.moc"
