#include "tests/support/proxy.h"
#include "tests/support/terminal.h"

namespace headgate {

class IncidentVerbsTest : public QObject {
    Q_OBJECT

    /// The line about the cache looks worse than the real cause, but a successful log has it too.
    static constexpr const char* script = R"(echo "fatal error: cannot open the cache: Permission denied"
if [ -e full ]; then echo "the disk of $HEADGATE_SITE is over its quota"; exit 1; fi; echo done)";

    /// Each site deploys once, and then fails.
    static void breakSites(Terminal& terminal, const Strings& sites) {
        Sandbox& box = terminal.box;
        for (const std::string& site : sites) {
            box.run(AddSite{{.name = site, .team = site.substr(0, 1)}});
            box.await(box.submit(site, "main", "1111111"), BuildState::Success);
        }
        box.write("full", "");
        for (const std::string& site : sites) {
            box.await(box.submit(site, "main", "2222222"), BuildState::Error);
        }
    }

private Q_SLOTS:

    void initTestCase_data() { addBothClients(); }

    void aCauseIsFoundSnoozedAndRetried() {
        Terminal terminal(script);
        breakSites(terminal, {"a1", "a2", "b1", "b2"});
        const Json cause = terminal.ask("causes").at(0);
        COMPARE_JSON(Json::array({cause["pattern"], cause["builds"], cause["sites"], cause["new"]}),
                     Json::array({"the disk of … is over its quota", 4, 4, true}));
        VERIFY_HAS(terminal.run("log 8 --why"), ">      2  the disk of b2");
        QCOMPARE(terminal.ask("builds --search \"OVER ITS quota\"").size(), 4U);
        QCOMPARE(terminal.ask("causes --search cache").size(), 0U);

        waitUntil([&] { return !terminal.box.state().all<Alert>().empty(); });
        const QString trouble = dump(terminal.ask("troubles").at(0)["id"]).c_str();
        terminal.run("trouble take " + trouble);
        terminal.run("trouble snooze " + trouble + " --for 2h --reason \"Disks are ordered\"");
        VERIFY_HAS(terminal.run("troubles"), "left: Disks are ordered");
        terminal.run("note \"Mind the disks\"");
        const std::string handover = terminal.run("handover");
        VERIFY_HAS(handover, "## Notes\n\n- Mind the disks");
        VERIFY_HAS(handover, "The snooze of trouble");
        QCOMPARE(handover.find("quota"), std::string::npos);

        std::filesystem::remove(terminal.box.home.dataFolder / "full");
        VERIFY_HAS(terminal.run(QString("retry --one-first --cause ") + dump(cause["id"]).c_str()),
                   "If #9 succeeds");
        waitUntil([&] { return terminal.box.state().releases().failing.empty(); });
        COMPARE_JSON(terminal.ask("causes").at(0)["failing"], 0);
        COMPARE_JSON(terminal.ask("trends")["deploys"], 8);
    }

    void whoMayNotReadLogsFindsNothingOfThem() {
        Terminal terminal(script);
        breakSites(terminal, {"a1", "b1"});
        const QTemporaryDir laptop;
        const auto ask = [&](const Variables& as, const QString& line) {
            return Program(laptop.path().toStdString(), wordsOf(line + " --json"), as).json();
        };
        const Proxy server(terminal.box);
        QCOMPARE(
            terminal.box.start({"roles", "grant", "vic", "--role", "viewer", "--create"}, on(server.url()))
                .finish(),
            0);
        QFETCH_GLOBAL(bool, remote);
        const Variables viewer =
            remote ? terminal.served->reachedWith({"viewer", Role::Viewer}) : on(server.url("vic"));
        for (const char* line : {"causes", "trace 2222222", "troubles", "handover"}) {
            QCOMPARE(dump(ask(viewer, line)).find("quota"), std::string::npos);
        }
        COMPARE_JSON(ask(viewer, "causes").at(0)["builds"], 2);
        QCOMPARE(ask(viewer, "builds --search quota").size() + ask(viewer, "causes --search quota").size(),
                 0U);
        QCOMPARE(ask(viewer, "builds --search exited").size(), 2U);

        const Variables team =
            terminal.served->reachedWith({.name = "a", .role = Role::Operator, .scope = Scope::team("a")});
        COMPARE_JSON(ask(team, "causes").at(0)["line"], "the disk of a1 is over its quota");
        QCOMPARE(dump(Json::array({ask(team, "causes"), ask(team, "trace 2222222")})).find("b1"),
                 std::string::npos);
    }

    void aCommitIsFollowedOnEachSite() {
        Terminal terminal("[ $HEADGATE_SITE != broken ]");
        Sandbox& box = terminal.box;
        for (const char* site : {"well", "broken", "paused", "picky"}) {
            box.run(AddSite{{.name = site,
                             .branches = Strings{site == std::string("picky") ? "release" : "main"},
                             .repository = "org/web"}});
        }
        box.run(Pause{Scope::site("paused"), "An audit"});
        const std::string hash(40, 'a');
        const auto push = [&](const std::string& from, const std::string& to) {
            box.run(Push{.forge = "gitea",
                         .repository = "org/web",
                         .branch = "main",
                         .before = from,
                         .after = to,
                         .commits = {{"A new menu", "Ana"}}});
            waitUntil([&] { return box.state().all<Build>().size() == 1; });
        };
        const auto stages = [&] {
            Strings found;
            const Json trace = terminal.ask("trace https://git.example.org/org/web/commit/AAAAAAAA#diff");
            for (const Json& way : trace["ways"]) {
                found.push_back(dump(way["site"]) + way["stage"].get<std::string>());
            }
            return fmt::format("{}", fmt::join(found, " "));
        };
        push("", hash);
        QCOMPARE(stages(), R"("broken"failed "paused"waiting "picky"ignored "well"live)");
        const std::string text = terminal.run("trace aaaaaaa");
        for (const char* part : {"A new menu, by Ana", "Received from gitea", "An audit",
                                 "picky · main: ignored. Not built: it builds only release"}) {
            VERIFY_HAS(text, part);
        }
        push(hash, std::string(40, 'b'));
        QCOMPARE(stages(), R"("broken"failed "picky"ignored "paused"replaced "well"was_live)");
        VERIFY_HAS(terminal.refusal("trace main"), "is not a commit's hash");
    }

    void aSiteShowsOnlyTheArrivalsOfItsOwnRepository() {
        Terminal terminal;
        Sandbox& box = terminal.box;
        box.run(AddSite{{.name = "picky", .branches = Strings{"release"}, .repository = "org/web"}});
        box.run(AddSite{{.name = "fork", .repository = "other/web"}});
        box.run(Push{.forge = "gitea", .repository = "org/web", .branch = "main", .after = "aaaaaaa"});
        box.await(box.submit("fork", "main", "aaaaaaa"), BuildState::Success);
        const Json trace = terminal.ask("trace aaaaaaa");
        QCOMPARE(trace["ways"].size(), 2U);
        for (const Json& way : trace["ways"]) {
            QCOMPARE(dump(way).find("Received from") != std::string::npos, way["site"] == "picky");
        }
    }

    void refusedWebhooksAreCountedWithinABound() {
        const Terminal terminal;
        for (int i = 0; i < 30; ++i) {
            QVERIFY(fetch("POST", terminal.served->url("/v1/webhooks/gitea"), "{}",
                          {{"X-Gitea-Signature", "wrong"}})
                        .status >= 400);
        }
        waitUntil([&] { return !terminal.ask("deliveries --search refused").empty(); });
        QCOMPARE(terminal.ask("deliveries").size(), 1U);
        VERIFY_HAS(terminal.run("trace 1234567"), "It may have been in a webhook that was refused");
    }
};

HEADGATE_TEST(IncidentVerbsTest)

} // namespace headgate

#include "incident_verbs_test.moc"
