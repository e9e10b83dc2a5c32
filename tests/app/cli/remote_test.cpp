#include "tests/support/servers.h"
#include "tests/support/terminal.h"

namespace headgate {

/// The command line on a laptop that has only a server's address and a token.
class RemoteTest : public QObject {
    Q_OBJECT

    struct Said {
        int status = 0;
        std::string text;
    };

    static Said run(const Variables& variables, const QString& line) {
        const QTemporaryDir laptop;
        Program verb(laptop.path().toStdString(), wordsOf(line), variables);
        const int status = verb.finish();
        if (!QDir(laptop.path()).isEmpty()) {
            abandon("The verb wrote to the laptop's data folder.");
        }
        return {status, verb.out() + verb.err()};
    }

    static Variables at(const std::string& url) {
        return {{"HEADGATE_SERVER", url.c_str()}, {"HEADGATE_TOKEN", "hg_hush"}};
    }

    static http::Response healthy(const char* version = HEADGATE_VERSION) {
        return {200, dump({{"status", "ok"}, {"database", true}, {"version", version}})};
    }

private Q_SLOTS:

    void aServerThatIsNotTheRightOneIsNamedAndGetsNoToken() {
        VERIFY_HAS(run(at(fmt::format("http://127.0.0.1:{}", freePort())), "status").text, "does not answer");
        for (const auto& [answer, words] : {std::pair{http::Response{200, "<html>"}, "is not Headgate"},
                                            {{404, "{}"}, "is not Headgate"},
                                            {{502, "Bad Gateway"}, "HTTP 502"},
                                            {healthy("9.0.0"), "runs Headgate 9.0.0"}}) {
            FakeServer server([reply = answer](const http::Request&) { return reply; });
            const Said said = run(at(server.url()), "status");
            QCOMPARE(said.status, 1);
            VERIFY_HAS(said.text, words);
            QCOMPARE(server.requests().size(), 1U);
            QCOMPARE(server.requests()[0].header("authorization"), "");
        }
    }

    void noRedirectIsFollowed() {
        FakeServer elsewhere;
        const FakeServer server([&](const http::Request& request) {
            return request.path() == "/healthz" ? healthy()
                                                : http::Response{307, "", {{"Location", elsewhere.url()}}};
        });
        VERIFY_HAS(run(at(server.url()), "pause --reason why").text, "No redirect is followed");
        QVERIFY(elsewhere.requests().empty());
    }

    void aChangeWhoseAnswerIsLostMayHaveBeenStored() {
        const FakeServer proxy([](const http::Request& request) {
            return request.path() == "/healthz" ? healthy() : http::Response{504, "Gateway Timeout"};
        });
        VERIFY_HAS(run(at(proxy.url()), "pause --reason why").text, "may have been stored");
        QCOMPARE(run(at(proxy.url()), "status").text.find("may have been stored"), std::string::npos);
    }

    void aWrongSetUpIsRefusedBeforeAnythingIsSent() {
        FakeServer server;
        const std::string port = server.url().substr(server.url().rfind(':'));
        // This address reaches the server too, but it is not one of loopback.
        VERIFY_HAS(run(at("http://0.0.0.0" + port), "status").text, "HEADGATE_ALLOW_HTTP");
        VERIFY_HAS(run(at(""), "status").text, "must be an address");
        VERIFY_HAS(run({{"HEADGATE_SERVER", server.url().c_str()}}, "status").text, "HEADGATE_TOKEN");
        for (const char* line : {"backup file", "doctor", "serve", "roles list", "site add a --run true"}) {
            VERIFY_HAS(run(at(server.url()), line).text, "needs the database");
        }
        QVERIFY(server.requests().empty());
    }

    void aSubmitterHandlesOnlyTheBuildsThatServeItAlone() {
        Sandbox box;
        box.buildWith(":");
        box.run(Together{{AddSite{{.name = "a"}}, Pause{{}, "so that they wait"}}});
        Served served(box);
        const Variables bot = served.reachedWith({"bot", Role::Submitter});
        QCOMPARE(run(bot, "submit a own").status, 0);
        QCOMPARE(run(bot, "submit a shared").status, 0);
        box.submit("a", "shared");
        box.submit("a", "others");
        const Json listed = Json::parse(run(bot, "builds --json").text);
        QCOMPARE(listed.size(), 1U);
        COMPARE_JSON(listed[0]["branch"], "own");
        for (const char* line : {"cancel 2", "cancel 3", "cancel 1 3", "promote 1", "pause --reason why"}) {
            QVERIFY2(run(bot, line).status == 1, line);
        }
        QCOMPARE(run(bot, "cancel --site a").status, 0);
        QCOMPARE(box.state().load().waiting(), 2);
        box.run(Cancel{{{3}}});
        QCOMPARE(run(bot, "retry 3").status, 1);
        QCOMPARE(run(bot, "retry 1").status, 0);
        QCOMPARE(Json::parse(run(bot, "builds --json").text).size(), 1U);
    }

    void aTeamsViewerRetriesItsOwnFailedBuildsOnlyIfItWasMadeTo() {
        Sandbox box;
        box.buildWith("echo broken; [ $HEADGATE_BRANCH = good ]");
        box.run(Together{{AddSite{{.name = "parks/a", .team = "parks"}}, AddSite{{.name = "roads/b"}}}});
        Served served(box);
        box.await(box.submit("parks/a"), BuildState::Error);
        box.await(box.submit("roads/b"), BuildState::Error);
        box.await(box.submit("parks/a", "good"), BuildState::Success);
        const Variables plain =
            served.reachedWith({.name = "plain", .role = Role::Viewer, .scope = Scope::team("parks")});
        const Variables team = served.reachedWith({.name = "team",
                                                   .role = Role::Viewer,
                                                   .scope = Scope::team("parks"),
                                                   .readsLogs = true,
                                                   .retries = true});
        QCOMPARE(run(plain, "retry 1").status, 1);
        QCOMPARE(run(plain, "log 1").status, 1);
        QCOMPARE(run(plain, "builds --all").text.find("broken"), std::string::npos);
        VERIFY_HAS(run(team, "log 1").text, "broken");
        QCOMPARE(Json::parse(run(team, "builds --all --json").text).size(), 2U);
        for (const char* line : {"retry 2", "retry 3", "log 2", "submit parks/a main", "export"}) {
            QVERIFY2(run(team, line).status == 1, line);
        }
        QCOMPARE(run(team, "retry 1").status, 0);
        QCOMPARE(box.sql("SELECT count(*) FROM builds"), "4");
    }
};

} // namespace headgate

HEADGATE_TEST(RemoteTest)
#include "remote_test.moc"
