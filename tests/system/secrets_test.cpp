#include "tests/support/disguises.h"
#include "tests/support/fake_forge.h"
#include "tests/support/proxy.h"
#include "tests/support/served.h"

namespace headgate {

/// What real builds print, followed to everywhere that it can go.
class SecretsTest : public QObject {
    Q_OBJECT

    static std::string bodiesOf(FakeServer& server) {
        std::string all;
        for (const http::Request& request : server.requests()) {
            all += request.body + '\n';
        }
        return all;
    }

    static std::string textsOf(const Sandbox& box, const std::string& column, const std::string& table) {
        return box.sql(fmt::format("SELECT string_agg({}, ' ') FROM {}", column, table));
    }

    static std::string outputOf(const Sandbox& box, const Strings& words, const Variables& variables = {}) {
        Program program = box.start(words, variables);
        program.finish();
        return program.out();
    }

    /// Fails a nightly on each of three sites, which halts their nightlies.
    static void failNightlies(Sandbox& box) {
        for (const char* site : {"a", "b", "c"}) {
            box.run(AddSite{{.name = site, .team = "parks"}});
        }
        for (const char* site : {"a", "b", "c"}) {
            box.await(box.run(Submit{site, "main", "", Source::Nightly}).builds.at(0), BuildState::Error);
        }
        waitUntil([&] { return box.sql("SELECT count(*) FROM audit WHERE action = 'alert'") != "0"; });
    }

private Q_SLOTS:

    void noSecretComesOutWholeAnywhere() {
        Sandbox box;
        FakeServer chat;
        FakeForge forge("github");
        box.write("token", "forge-token");
        box.write("chat", chat.url());
        box.buildWith("for piece in pieces-$HEADGATE_BUILD_ID-*; do cat $piece; done; exit 1",
                      "[alerts]\nurl_file = \"chat\"\n" + forge.config());
        constexpr int builds = 15;
        Disguises disguises(7);
        Variables secrets;
        for (int id = 1; id <= builds; ++id) {
            const std::string secret = disguises.inventSecret();
            secrets[QString("NPM_%1_TOKEN").arg(id)] = secret.c_str();
            int number = 100;
            for (const std::string& piece :
                 disguises.cut("error: refused " + disguises.disguise(secret) + '\n')) {
                box.write(fmt::format("pieces-{}-{}", id, ++number), piece);
            }
        }
        Program serve = box.start({"serve"}, secrets);
        failNightlies(box);
        box.run(AddSite{{.name = "shop", .repository = forge.server.url() + "/otter/shop", .follow = false}});
        for (int id = 4; id <= builds; ++id) {
            box.await(box.submit("shop", "main", fmt::format("{:040x}", id % 2)), BuildState::Error);
        }
        waitUntil([&] {
            return bodiesOf(chat).find("error: refused") != std::string::npos &&
                   bodiesOf(forge.server).find("failure") != std::string::npos;
        });

        Strings places{bodiesOf(chat),
                       bodiesOf(forge.server),
                       serve.err(),
                       outputOf(box, {"status"}),
                       outputOf(box, {"timeline"}),
                       textsOf(box, "message", "builds"),
                       textsOf(box, "summary || reason", "audit")};
        for (int id = 1; id <= builds; ++id) {
            places.push_back(must(box.history.log({BuildId{id}, 1}, 0, 10'000)).text);
            VERIFY_HAS(places.back(), "***");
        }
        for (const auto& [name, secret] : secrets) {
            for (const std::string& place : places) {
                QVERIFY2(!Disguises::reveals(place, secret.toStdString()), place.c_str());
            }
        }
    }

    void aLineOfALogReachesOnlyTheChatAndThoseWhoMayReadLogs() {
        Sandbox box;
        const Proxy database(box);
        FakeServer chat;
        box.write("chat", chat.url());
        box.buildWith("echo error: customer-list; exit 1", "[alerts]\nurl_file = \"chat\"\n");
        Served served(box);
        failNightlies(box);
        waitUntil([&] { return bodiesOf(chat).find("customer-list") != std::string::npos; });

        const auto viewer = served.bearer(Role::Viewer);
        QCOMPARE(
            box.start({"roles", "grant", "vic", "--role", "viewer", "--create"}, on(database.url())).finish(),
            0);
        Strings places{textsOf(box, "summary || reason", "audit")};
        for (const char* path : {"/v1/builds/1", "/v1/builds?state=error", "/v1/status", "/v1/controls",
                                 "/v1/audit", "/v1/timeline", "/v1/branches?site=a"}) {
            places.push_back(fetch("GET", served.url(path), {}, viewer).text);
        }
        for (const Strings& words : {Strings{"builds", "--all", "--json"},
                                     {"status"},
                                     {"status", "--json"},
                                     {"controls"},
                                     {"audit"},
                                     {"timeline"},
                                     {"site", "show", "a"}}) {
            places.push_back(outputOf(box, words, on(database.url("vic"))));
        }
        for (const std::string& place : places) {
            QVERIFY2(!place.empty() && place.find("customer-list") == std::string::npos, place.c_str());
        }
        VERIFY_HAS(fetch("GET", served.url("/v1/builds/1"), {}, served.bearer(Role::Operator)).text,
                   "customer-list");
    }
};

} // namespace headgate

HEADGATE_TEST(SecretsTest)
#include "secrets_test.moc"
