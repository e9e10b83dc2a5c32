#include "app/http/api.h"
#include "tests/support/served.h"

namespace headgate {

/// Everything outside the token's team has "secret" in its name.
class ConfinementTest : public QObject {
    Q_OBJECT

    struct Scene {
        Scene() {
            box.buildWith("echo $HEADGATE_SITE; [ $HEADGATE_BRANCH = done ] || " + untilReleased);
            box.run(
                Together{{AddSite{{.name = "parks/secret"}}, AddSite{{.name = "secret"}},
                          AddSite{{.name = "own", .team = "parks"}}, SetLimit{{LimitKind::GlobalCap}, 1}}});
            box.run(CreateToken{"parks", Role::Operator, hashOfToken(token), Scope::team("parks")});
            served.emplace(box);
            box.await(box.submit("parks/secret", "done", "aaa"), BuildState::Success);
            box.await(box.submit("parks/secret"), BuildState::Processing);
            box.submit("own");
            box.run(Together{
                {StartRollout{.sites = {"secret"}, .reason = "secret"}, Pause{{}, "secret"},
                 Pause{Scope::site("parks/secret"), "secret"},
                 AddWindow{.name = "secret", .from = "01:00", .until = "00:59", .reason = "secret"}}});
        }

        [[nodiscard]] Answered call(const QByteArray& verb, const std::string& path,
                                    const std::string& body = {}) const {
            return fetch(verb, served->url(path), body, {{"Authorization", "Bearer " + token}});
        }

        Sandbox box;
        std::string token = newToken();
        std::optional<Served> served;
    };

private Q_SLOTS:

    void noRouteShowsOrChangesAnythingOutside() {
        Scene scene;
        const auto changes = [&] {
            return scene.box.sql("SELECT count(*) FROM audit WHERE actor = 'token parks'");
        };
        for (const http::Route& route : http::Api::routes()) {
            for (const char* argument : {"1", "2", "secret", "parks/secret"}) {
                const std::string path = QString::fromUtf8(route.pattern.data(), std::ssize(route.pattern))
                                             .replace('*', argument)
                                             .toStdString();
                for (const char* body : {"{}", R"({"reason":"r"})", R"({"reason":"r","site":"secret"})",
                                         R"({"reason":"r","team":"parks"})", R"({"ids":[2]})",
                                         R"({"state":"waiting"})", R"({"site":"secret","branch":"b"})"}) {
                    const Answered answer = scene.call(std::string(route.method).c_str(), path,
                                                       route.method == "GET" ? "" : body);
                    const bool echoes =
                        answer.status >= 400 && (path + body).find("secret") != std::string::npos;
                    const bool leaks = answer.text.find("secret") != std::string::npos && !echoes;
                    QVERIFY2(!leaks && changes() == "0", (path + ' ' + body + ' ' + answer.text).c_str());
                }
            }
        }
    }

    void whatIsOutsideLooksLikeWhatDoesNotExist() {
        const Scene scene;
        for (const std::string path :
             {"/v1/builds/1", "/v1/builds/2/log", "/v1/sites/secret", "/v1/builds?site=secret",
              "/v1/builds?team=secret", "/v1/branches?site=parks/secret", "/v1/rollouts/1"}) {
            QCOMPARE(path + std::to_string(scene.call("GET", path).status), path + "404");
        }
        for (const char* path : {"/v1/builds", "/v1/builds?team=parks", "/v1/sites"}) {
            QCOMPARE(scene.call("GET", path).json().size(), 1U);
        }
        VERIFY_HAS(scene.call("GET", "/v1/builds/3").text, "Builds are paused");
        VERIFY_HAS(scene.call("GET", "/metrics").text, "site=\"own\"");
    }

    void itRunsItsOwnSitesWithinTheirLimits() {
        const Scene scene;
        QCOMPARE(scene.call("POST", "/v1/builds", R"({"site":"own","branch":"b"})").status, 202);
        QCOMPARE(scene.call("POST", "/v1/builds/3/cancel").status, 200);
        QCOMPARE(scene.call("POST", "/v1/pause", R"({"site":"own","reason":"r"})").status, 200);
        QCOMPARE(scene
                     .call("POST",
                           "/v1/controls/" + dump(scene.call("GET", "/v1/controls").json()[0]["id"]) + "/end",
                           R"({"ramp":9})")
                     .status,
                 403);
        QCOMPARE(scene.call("POST", "/v1/builds", R"({"site":"own","branch":"b","source":"nightly"})").status,
                 403);
        QCOMPARE(scene.call("POST", "/v1/resume", R"({"site":"own"})").status, 200);
        QCOMPARE(scene.call("PATCH", "/v1/sites/own", R"({"overlap":"replace"})").status, 200);
        for (const char* body :
             {R"({"cap":9})", R"({"team":null})", R"({"production":"other"})", R"({"repository":"x/y"})"}) {
            QCOMPARE(scene.call("PATCH", "/v1/sites/own", body).status, 403);
        }
    }
};

} // namespace headgate

HEADGATE_TEST(ConfinementTest)
#include "confinement_test.moc"
