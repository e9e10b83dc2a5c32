#include "tests/support/terminal.h"

namespace headgate {

/// Each test runs twice: on the database, and through the API.
class VerbsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void initTestCase_data() { addBothClients(); } // NOLINT(readability-identifier-naming)

    void everyVerbThatScriptsRelyOnWorksAndSpeaksJson() {
        Terminal terminal(untilReleased);
        terminal.write("sites.csv", "name,cap\nb,3\n");
        terminal.write("fleet.csv", "name,app\nshop-a,shop\n");
        terminal.run("cap set --global 0");
        for (const char* line : {"site add a --cap 1",
                                 "submit a main --commit abc123",
                                 "submit a other",
                                 "cap set --site a 2 --for 30m --reason busy",

                                 "cap set --default 3",
                                 "limit set keep_free 1",
                                 "cap reset --site a",
                                 "window add w --from 01:00 --until 01:01 --reason why",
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

                                 "timeline",
                                 "usage",
                                 "site show a",
                                 "export"}) {
            QVERIFY2(terminal.ask(line).is_structured(), line);
        }
        for (const char* list : {"sites", "builds", "audit", "instances", "apps", "gates", "limits",
                                 "controls", "tokens", "teams", "windows", "pass list"}) {
            const Json items = terminal.ask(list);
            QVERIFY2(items.is_array() && !items.empty(), list);
            QVERIFY2(std::ranges::count(terminal.run(list), '\n') == 1 + std::ssize(items), list);
        }
        QCOMPARE(terminal.ask("builds --all --site A").size(), 3U);
        QCOMPARE(terminal.ask("builds --site a").size(), 2U);
        const Json set = terminal.ask("cap set --global 7");
        COMPARE_JSON(terminal.ask("status")["global_cap"], 7);
        terminal.run(QString("undo %1").arg(set["undo"][0].get<int>()));
        COMPARE_JSON(terminal.ask("status")["global_cap"], 0);
        const Json build = terminal.ask("submit b main");
        for (const char* key : {"id", "site", "branch", "commit", "source", "action", "state", "reasons",
                                "requested_at", "started_at", "finished_at"}) {
            QVERIFY2(build.contains(key), key);
        }
        QVERIFY(QRegularExpression("^hg_[0-9a-f]{64}\n\\z")
                    .match(terminal.run("token create second --role viewer").c_str())
                    .hasMatch());
    }

    void badInputNamesItsCauseAndChangesNothing() {
        Terminal terminal;
        terminal.run("site add a");
        const std::size_t before = terminal.box.history.audit({}).size();
        const std::vector<std::tuple<const char*, int, const char*>> cases{
            {"submit nope main", 1, "no site named \"nope\""},
            {"submit a bad..name", 1, "bad..name"},
            {"cap set --global -1", 1, "from 0 to"},
            {"cap set --global ten", 2, "not a whole number"},
            {"cap set 3", 2, "Give one of"},
            {"pause", 2, "--reason"},
            {"pause --reason why --for 30", 2, "30m"},
            {"site add A", 1, "already"},
            {"cancel 99", 1, "#99"},
            {"gate set weekly 3", 1, "The gates are"},
            {"import sites absent.csv", 1, "absent.csv"},
            {"frobnicate", 2, "--help"}};
        for (const auto& [line, status, words] : cases) {
            Program verb = terminal.start(QString(line) + " --json");
            QVERIFY2(verb.finish() == status, line);
            VERIFY_HAS(verb.err(), words);
            QVERIFY(verb.json().contains("error"));
        }
        QCOMPARE(terminal.box.history.audit({}).size(), before);
        QVERIFY(terminal.box.state().all<Build>().empty());
    }

    void aDryRunStoresNothing() {
        Terminal terminal;
        terminal.run("site add a");
        terminal.run("pause --site a --reason why");
        terminal.run("submit a main");
        const std::string before =
            terminal.run("export") + terminal.run("audit") + terminal.run("controls --json");
        for (const char* line :
             {"site add b", "site edit a --cap 3", "site remove a", "submit a other", "cancel 1",
              "resume --site a", "drain --reason why", "cap set --global 1", "app add shop",
              "token create t --role viewer", "pass schedule nightly --at 02:30"}) {
            VERIFY_HAS(terminal.run(QString(line) + " --dry-run"), "Dry run, nothing stored.");
        }
        QCOMPARE(terminal.run("export") + terminal.run("audit") + terminal.run("controls --json"), before);
        QCOMPARE(terminal.ask("builds").size(), 1U);
    }

    void usersTextCannotSteerATerminalOrASpreadsheet() {
        Terminal terminal;
        terminal.box.run(Pause{{}, "=cmd()\x1b[2J|x"});
        VERIFY_HAS(terminal.run("audit"), "=cmd() [2J");
        VERIFY_HAS(terminal.run("timeline --csv"), "\"'=cmd()");
        VERIFY_HAS(terminal.run("timeline"), "\\[2J\\|x");
    }

    void aCommaOrASlashWithinANameSeparatesNothing() {
        Terminal terminal;
        for (const char* name : {"a,b", "c", "org/d"}) {
            terminal.run(QString("site add ") + name);
        }
        terminal.run("rollout start --site a,b --site c,org/d --reason r");
        QCOMPARE(terminal.box.state().all<RolloutTarget>().size(), 3U);
        terminal.run("site edit org/d --branches main,/^v[0-9]{1,3}$/ --team x");
        QCOMPARE(terminal.box.state().siteNamed("org/d")->branches, (Strings{"main", "/^v[0-9]{1,3}$/"}));
        terminal.run("site edit org/d --all-branches --no-team");
        QVERIFY(terminal.box.state().siteNamed("org/d")->branches.empty());
        QVERIFY(terminal.box.state().siteNamed("org/d")->team.empty());
    }

    void aLogIsFollowedAndADrainAwaitedUntilTheBuildEnds() {
        Terminal terminal("echo first; " + untilReleased + "; echo last");
        terminal.run("site add a");
        terminal.run("submit a main");
        Program log = terminal.start("log 1 --follow");
        waitUntil([&] { return log.out().find("first") != std::string::npos; });
        Program drain = terminal.start("drain --site A --reason why --wait");
        waitUntil([&] { return !drain.out().empty(); });
        QCOMPARE(terminal.box.build({1}).state, BuildState::Processing);
        QCOMPARE(drain.out().find("Drained"), std::string::npos);
        terminal.box.write("go", "");
        QCOMPARE(log.finish(), 0);
        VERIFY_HAS(log.out(), "first\nlast\n");
        QCOMPARE(drain.finish(), 0);
        VERIFY_HAS(drain.out(), "Drained");
    }

    void waitingForARolloutSaysHowItEnded() {
        Terminal terminal("[ $HEADGATE_COMMIT = aaa ]");
        terminal.run("site add a");
        COMPARE_JSON(terminal.ask("rollout start --site a --commit aaa --reason r --wait")["state"], "done");
        QCOMPARE(terminal.start("rollout start --site a --commit bbb --reason r --wait").finish(), 1);
    }

    void aListLongerThanAPageIsWholeAndInOrder() {
        Terminal terminal;
        Together many{{Pause{{}, "so that they wait"}}};
        for (int i = 0; i < 1100; ++i) {
            many.commands.emplace_back(AddSite{{.name = fmt::format("s{}", i)}});
            many.commands.emplace_back(Submit{fmt::format("s{}", i), "main"});
        }
        terminal.box.run(many);
        terminal.run("cancel 5 6 7");
        QCOMPARE(terminal.ask("sites").size(), 1100U);
        const Json builds = terminal.ask("builds --all");
        QCOMPARE(builds.size(), 1100U);
        QVERIFY(std::ranges::is_sorted(builds, {}, [](const Json& build) { return build["id"].get<int>(); }));
        QCOMPARE(terminal.ask("builds --all --limit 1").size(), 1098U);
        QCOMPARE(terminal.ask("audit --limit 2").size(), 2U);
    }

    void aKeyMakesAVerbSafeToRepeat() {
        Terminal terminal;
        terminal.run("app add shop");
        QCOMPARE(terminal.ask("claim shop --idempotency-key k")["name"].dump(),
                 terminal.ask("claim shop --idempotency-key k")["name"].dump());
        QCOMPARE(terminal.ask("instances").size(), 1U);
    }
};

} // namespace headgate

HEADGATE_TEST(VerbsTest)
#include "verbs_test.moc"
