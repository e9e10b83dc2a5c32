#include "app/runner/hand_off_folder.h"
#include "app/store/administration.h"
#include "app/store/log_store.h"
#include "tests/support/proxy.h"
#include "tests/support/served.h"

#include <csignal>

namespace headgate {

class LogsTest : public QObject {
    Q_OBJECT

    /// Runs `headgate` from a data folder of its own.
    static std::string elsewhere(const std::string& url, const Strings& words) {
        const QTemporaryDir folder;
        Program program(folder.path().toStdString(), words, {{"HEADGATE_DATABASE_URL", url.c_str()}});
        program.finish();
        return program.out() + program.err();
    }

private Q_SLOTS:

    void aLogIsReadLiveFromAnywhereByThoseWhoMay() {
        Sandbox box;
        const Proxy server(box);
        box.buildWith("echo begun $NPM_TOKEN $THEME; " + untilReleased + "; echo ended");
        box.run(AddSite{{.name = "a"}});
        const Program serve = box.start({"serve"}, {{"NPM_TOKEN", "hush-hush"}, {"THEME", "plain"}});
        const BuildId id = box.submit("a");
        const QTemporaryDir folder;
        Program following(folder.path().toStdString(), {"log", "1", "--follow"},
                          {{"HEADGATE_DATABASE_URL", server.url().c_str()}});
        waitUntil([&] { return following.out() == "begun *** plain\n"; });
        box.write("go", "");
        QCOMPARE(following.finish(), 0);
        QCOMPARE(following.out(), "begun *** plain\nended\n");

        elsewhere(server.url(), {"roles", "grant", "vic", "--role", "viewer", "--create"});
        VERIFY_HAS(elsewhere(server.url("vic"), {"log", "1"}), "may not read logs");
        elsewhere(server.url(), {"roles", "grant", "vic", "--role", "viewer", "--logs"});
        QCOMPARE(elsewhere(server.url("vic"), {"log", "1"}), following.out());

        must(backUp(box.database, box.home.dataFolder / "backup"));
        Sandbox restored;
        must(restore(restored.database, box.home.dataFolder / "backup"));
        QCOMPARE(restored.sql("SELECT count(*) FROM log_pieces"), "0");
        box.sql("DELETE FROM logs"); // As 0.1.0 left it, in a file alone.
        const HandOffFolder handOff(
            box.home.handOffFolderOf(box.sql("SELECT database_id FROM head"), box.build(id)));
        waitUntil([&] { return !std::filesystem::exists(handOff.log()); });
        box.write(handOff.log(), following.out());
        COMPARE_JSON(box.start({"log", std::to_string(id.value), "--json"}).json()["log"], following.out());
    }

    void aTokenReadsTheLogsThatItHasARightTo() {
        Sandbox box;
        box.buildWith("echo said");
        box.run(AddSite{{.name = "a"}});
        box.run(CreateToken{
            .name = "reader", .role = Role::Viewer, .hash = hashOfToken("reader"), .readsLogs = true});
        Served served(box);
        const auto submitter = served.bearer(Role::Submitter);
        box.await(box.submit("a"), BuildState::Success);
        fetch("POST", served.url("/v1/builds"), R"({"site":"a","branch":"own"})", submitter);
        box.await({2}, BuildState::Success);
        QCOMPARE(fetch("GET", served.url("/v1/builds/1/log"), {}, submitter).status, 403);
        QCOMPARE(fetch("GET", served.url("/v1/builds/2/log"), {}, submitter).text, "said\n");
        QCOMPARE(fetch("GET", served.url("/v1/builds/1/log"), {}, served.bearer(Role::Viewer)).status, 403);
        QCOMPARE(fetch("GET", served.url("/v1/builds/1/log"), {}, {{"Authorization", "Bearer reader"}}).text,
                 "said\n");
    }

    void aRemoteBuilderPostsItsLogWithinTheBounds() {
        Sandbox box;
        FakeServer builder;
        box.write("headgate.toml",
                  fmt::format("[backends.local]\nkind = \"http\"\nurl = \"{}\"\n", builder.url()));
        box.run(AddSite{{.name = "a"}});
        const Served served(box);
        const BuildId id = box.submit("a");
        waitUntil([&] { return !builder.requests().empty(); });
        const std::string callback = Json::parse(builder.requests()[0].body)["status_callback"];
        const std::string first = "https://ana:hush@example.org\n";
        for (const std::string& text : {first, first, first + "more\n"}) {
            QCOMPARE(fetch("POST", callback + "/log", text, {{"Log-Offset", "0"}}).status, 200);
        }
        QCOMPARE(must(box.history.log({id, 1}, 0, 1000)).text, "https://***@example.org\nmore\n");
        for (char letter = 'a'; letter <= 'h'; ++letter) {
            fetch("POST", callback + "/log", std::string(1 << 20, letter));
        }
        const std::string log = must(box.history.log({id, 1}, 0, 1 << 30)).text;
        QVERIFY(log.size() < 5'400'000 && log.ends_with(std::string(1 << 20, 'h')) &&
                log.find("bytes left out") != std::string::npos);
        QVERIFY(std::stoi(box.sql("SELECT stored FROM logs")) < 100'000);
        fetch("POST", callback, R"({"status":"success"})");
        QCOMPARE(fetch("POST", callback + "/log", "late").status, 409);
    }

    void aResultAndItsLogArriveWhileAnotherMachineLeads() {
        Sandbox box;
        const Proxy server(box);
        box.buildWith(untilReleased + "; echo ended");
        box.run(AddSite{{.name = "a"}});
        const Program first = box.start({"serve"});
        const BuildId id = box.await(box.submit("a"), BuildState::Processing).id;
        first.signal(SIGKILL);
        const QTemporaryDir folder;
        const Program other(folder.path().toStdString(), {"serve"},
                            {{"HEADGATE_DATABASE_URL", server.url().c_str()}});
        waitUntil([&] { return box.state().lease.term == 2; });
        box.write("go", "");
        const Program standingBy = box.start({"serve"});
        box.await(id, BuildState::Success);
        QCOMPARE(box.state().lease.term, 2);
        QCOMPARE(elsewhere(server.url(), {"log", "1"}), "ended\n");
    }

    void theOldestLogsAndBuildsGoButNotWhatIsLive() {
        Sandbox box;
        box.buildWith("head -c 600000 /dev/urandom");
        box.run(AddSite{{.name = "a"}});
        {
            const Served served(box);
            for (const char* branch : {"main", "main", "other", "other"}) {
                box.await(
                    box.submit("a", branch, fmt::format("abc{}", box.sql("SELECT count(*) FROM builds"))),
                    BuildState::Success);
            }
        }
        box.sql("UPDATE builds SET finished_at = finished_at - interval '40 days'");
        const auto ids = [&](const std::string& column) {
            return box.sql("SELECT string_agg(id::text, ' ' ORDER BY id) FROM (SELECT " + column +
                           ") t (id)");
        };
        box.run(SetLimit{{LimitKind::LogStorage}, 2});
        {
            const Served served(box);
            waitUntil([&] { return ids("build_id FROM logs") == "2 3 4"; });
        }
        QCOMPARE(ids("id FROM builds"), "1 2 3 4");
        box.run(SetLimit{{LimitKind::KeepBuilds}, 30});
        const Served served(box);
        waitUntil([&] { return ids("id FROM builds") == "2 4"; });
        QCOMPARE(ids("build_id FROM requests"), "2 4");
        QCOMPARE(box.run(Rollback{.site = "a", .branch = "main", .reason = "why"}).views.front().build.commit,
                 "abc0");
    }

    void aStoredLogLeavesTheDataFolder() {
        Sandbox box;
        box.buildWith("head -c 600000 /dev/urandom");
        box.run(AddSite{{.name = "a"}});
        const Served served(box);
        const BuildId id = box.await(box.submit("a"), BuildState::Success).id;
        waitUntil([&] {
            std::error_code vanished;
            return std::ranges::none_of(
                std::filesystem::recursive_directory_iterator(box.home.logs()), [&](const auto& entry) {
                    return entry.is_regular_file(vanished) && entry.file_size(vanished) > 100'000;
                });
        });
        QVERIFY(must(box.history.log({id, 1}, 0, 1 << 30)).text.size() > 590'000);
    }

    void endedControlsAndClosedPullRequestsArePruned() {
        Sandbox box;
        box.run(AddSite{{.name = "a", .previews = true}});
        for (int number = 1; number <= 3; ++number) {
            box.run(Pause{{}, "why"});
            box.run(Resume{});
            for (const bool open : {true, false}) {
                box.run(
                    Push{.forge = "gitea",
                         .repository = "a",
                         .branch = fmt::format("pr-{}", number),
                         .after = open ? "abc" : "",
                         .pullRequest = {
                             {{.number = number, .headBranch = "fix", .headCommit = "abc", .open = open}}}});
            }
        }
        const auto counts = [&] {
            return box.sql("SELECT count(*) || ' ' || (SELECT count(*) FROM pull_requests) FROM controls");
        };
        PostgresStore store(box.database);
        store.prune(box.now());
        QCOMPARE(counts(), "3 3");
        store.prune(box.now() + std::chrono::days(91));
        QCOMPARE(counts(), "1 1"); // The last row stays, so that its id is not given out again.
    }
};

} // namespace headgate

HEADGATE_TEST(LogsTest)
#include "logs_test.moc"
