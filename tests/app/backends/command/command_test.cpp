#include "app/backends/command/log_files.h"
#include "app/runner/hand_off_folder.h"
#include "models/support/zones.h"
#include "tests/support/sandbox.h"

#include <csignal>

namespace headgate {

class CommandTest : public QObject {
    Q_OBJECT

    static std::string logOf(Sandbox& box, BuildId id) {
        Program log = box.start({"log", std::to_string(id.value)});
        log.finish();
        return log.out();
    }

    static pid_t pidIn(const Sandbox& box, const std::string& file) {
        waitUntil([&] { return contentOf(box.home.dataFolder / file).ends_with('\n'); });
        return std::stoi(contentOf(box.home.dataFolder / file));
    }

    static bool runs(pid_t process) {
        const std::string status = contentOf(fmt::format("/proc/{}/stat", process));
        return !status.empty() && status.find(") Z") == std::string::npos;
    }

private Q_SLOTS:

    void aBuildGetsItsFactsAsTextAndNoSecret() {
        Sandbox box;
        box.buildWith(
            "env; echo problem >&2; exit 3",
            "[backends.far]\nkind = \"http\"\nurl = \"http://127.0.0.1:9\"\ntoken_env = \"FAR_TOKEN\"\n");
        box.run(AddSite{{.name = "a", .backend = "local"}, {{"local"}}});
        const Program serve = box.start({"serve"}, {{"HEADGATE_WEBHOOK_SECRET", "hush1"},
                                                    {"FAR_TOKEN", "hush2"},
                                                    {"PGPASSWORD", "hush3"},
                                                    {"ORDINARY", "kept"}});
        const BuildId id = box.submit("a", "$(touch>x);`id`", "abc123");
        VERIFY_HAS(box.await(id, BuildState::Error).message,
                   "The command exited with status 3. Its log says: ");
        const std::string log = logOf(box, id);
        for (const char* line :
             {"HEADGATE_BUILD_ID=1\n", "HEADGATE_SITE=a\n", "HEADGATE_BRANCH=$(touch>x);`id`\n",
              "HEADGATE_COMMIT=abc123\n", "HEADGATE_ACTION=deploy\n", "ORDINARY=kept\n", "problem\n"}) {
            VERIFY_HAS(log, line);
        }
        QCOMPARE(log.find("hush"), std::string::npos);
        QVERIFY(!std::filesystem::exists(box.home.dataFolder / "x"));

        box.buildWith("env");
        waitUntil([&] { return !box.state().backendNamed("far")->configured; });
        const BuildId later = box.await(box.submit("a"), BuildState::Success).id;
        VERIFY_HAS(logOf(box, later), "ORDINARY=kept");
        QCOMPARE(logOf(box, later).find("hush"), std::string::npos);
    }

    void aLogKeepsItsStartAndItsEndWithinABound() {
        Sandbox box;
        box.buildWith("echo first; yes filler | head -c 30000000; echo last");
        box.run(AddSite{{.name = "a"}});
        const Program serve = box.start({"serve"});
        const std::string log = logOf(box, box.await(box.submit("a"), BuildState::Success).id);
        QVERIFY(log.starts_with("first\n") && log.ends_with("last\n") && log.size() < (5U << 20U) + 500);
        VERIFY_HAS(log.substr(4U << 20U, 300), "bytes left out");
    }

    void cancellingEndsTheWholeGroupBeforeTheSlotIsReused() {
        Sandbox box;
        box.buildWith("[ $HEADGATE_BUILD_ID = 2 ] && { ! kill -0 $(cat stubborn); exit; }\n"
                      "sh -c 'trap \"\" TERM; echo $$ > stubborn; while :; do sleep 1; done' & wait");
        box.run(AddSite{{.name = "a", .cap = 1}});
        const Program serve = box.start({"serve"});
        const BuildId first = box.submit("a");
        const BuildId second = box.submit("a", "other");
        const pid_t stubborn = pidIn(box, "stubborn");
        box.run(Cancel{{first}});
        box.await(first, BuildState::Cancelled);
        QVERIFY(!runs(stubborn));
        box.await(second, BuildState::Success);
    }

    void aBuildThatOverrunsIsStoppedAndSaysSo() {
        Sandbox box;
        box.buildWith("echo $$ > build; " + untilReleased);
        box.run(AddSite{{.name = "a"}});
        auto serve = std::make_unique<Program>(box.home.dataFolder, Strings{"serve"});
        const BuildId id = box.await(box.submit("a"), BuildState::Processing).id;
        const pid_t build = pidIn(box, "build");
        serve.reset();
        box.sql("UPDATE builds SET processing_at = processing_at - interval '45 minutes'");
        const Program later = box.start({"serve"});
        QCOMPARE(box.await(id, BuildState::Error).message, "Timed out: it did not finish within 45 min.");
        QVERIFY(!runs(build));
    }

    void aProcessThatDiesWithoutAWordFreesItsSlot() {
        Sandbox box;
        box.buildWith("[ $HEADGATE_BUILD_ID = 2 ] && exit; echo $$ > build; echo $PPID > runner; sleep 600");
        box.run(AddSite{{.name = "a", .cap = 1}});
        const Program serve = box.start({"serve"});
        const BuildId first = box.submit("a");
        const BuildId second = box.submit("a", "other");
        QCOMPARE(box.build(second).state, BuildState::Pending);
        ::kill(pidIn(box, "runner"), SIGKILL);
        VERIFY_HAS(box.await(first, BuildState::Error).message, "died without reporting");
        box.await(second, BuildState::Success);
        QVERIFY(!runs(pidIn(box, "build")));
    }

    void buildsOutliveAKilledSchedulerAndTheirResultsAreRecorded() {
        Sandbox box;
        box.buildWith(markingScript(untilReleased));
        box.run(AddSite{{.name = "a"}});
        Program serve = box.start({"serve"});
        const BuildId early = box.await(box.submit("a"), BuildState::Processing).id;
        const BuildId late = box.await(box.submit("a", "other"), BuildState::Processing).id;
        serve.signal(SIGKILL);
        serve.finish();
        box.write("go-1", "");
        waitUntil([&] { return Marks(box).ends == 1; });
        const Program next = box.start({"serve"});
        box.await(early, BuildState::Success);
        QCOMPARE(box.build(late).state, BuildState::Processing);
        box.write("go", "");
        box.await(late, BuildState::Success);
        QVERIFY(Marks(box).eachOnce());
    }

    void aStartThatWasCommittedButNeverDispatchedBuildsTheNewestCommitOnce() {
        Sandbox box;
        box.buildWith(markingScript(":"));
        box.run(AddSite{{.name = "a"}});
        const BuildId id = box.submit("a", "main", "c1");
        {
            // A leader that commits, and has nothing to dispatch with.
            PostgresStore store(box.database);
            const LeadershipBid bid{
                {"doomed", "host", must(box.home.node())},
                std::make_shared<Announce>(Announce{.backends = {{"local", "command", ""}}})};
            Ledger(store, systemZoneOffset).transact({}, &bid);
        }
        QCOMPARE(box.build(id).state, BuildState::Tasked);
        box.submit("a", "main", "c2");
        const Program serve = box.start({"serve"});
        waitUntil([&] { return box.state().load() == Load{}; });
        QCOMPARE(Marks(box).commits, Strings{"c2"});
    }

    void aMissingProgramHoldsBuildsUntilTheFileIsMended() {
        Sandbox box;
        box.write("headgate.toml", "[backends.local]\nkind = \"command\"\nrun = [\"./absent.sh\"]\n");
        box.run(AddSite{{.name = "a"}});
        Program serve = box.start({"serve", "--listen", "0"});
        serve.address();
        const Json build = box.start({"submit", "a", "main", "--json"}).json();
        COMPARE_JSON(build["reasons"][0]["code"], "backend_unhealthy");
        VERIFY_HAS(build["reasons"][0]["text"], "absent.sh does not exist");
        box.write("headgate.toml", "[backends.local");
        waitUntil([&] { return serve.err().find("last good configuration") != std::string::npos; });
        box.buildWith(":");
        box.await({1}, BuildState::Success);
    }
};

} // namespace headgate

HEADGATE_TEST(CommandTest)
#include "command_test.moc"
