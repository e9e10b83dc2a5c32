#include "app/api/api.h"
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

    /// Calls every route, on the token's own things and on others', with everything that it might set.
    static int callEverything(const Served& served, const std::string& token) {
        int accepted = 0;
        for (const http::Route& route : http::operationRoutes()) {
            for (const char* argument : {"1", "14", "own", "secret-1", "nightly"}) {
                const QString path = pathOf(route.pattern, argument);
                // Its builds must stay, for their turns are part of the order.
                const bool withdraws = path.endsWith("cancel") || path.endsWith("pause");
                for (const char* body :
                     {"{}", R"({"state":"waiting"})", R"({"ids":[1,14]})", R"({"ids":[15]})",
                      R"({"reason":"r","team":"parks"})", R"({"reason":"r","team":"secret"})",
                      R"({"reason":"r","site":"secret-1"})", R"({"reason":"r"})", R"({"nightly":["gone"]})",
                      R"({"standby":"b0"})", R"({"team":"secret"})", R"({"cap":50})",
                      R"({"site":"own","branch":"b0"})", R"({"site":"own","branch":"b0","source":"nightly"})",
                      R"({"overlap":"replace"})",
                      R"({"reason":"r","name":"w","from":"00:00","until":"23:59"})",
                      R"({"reason":"r","branch":"b0"})"}) {
                    const bool onOthers = QString(body).contains("secret") ||
                                          QString(body) == R"({"ids":[1,14]})" || path.contains("/1/");
                    if (!withdraws || onOthers) {
                        const Answered answer =
                            fetch(std::string(route.method).c_str(), served.url(path.toStdString()),
                                  route.method == "GET" ? "" : body, {{"Authorization", "Bearer " + token}});
                        accepted += int{route.method != "GET" && answer.status < 300};
                    }
                    if (route.method == "GET") {
                        break;
                    }
                }
            }
        }
        return accepted;
    }

    /// The place of each of the other team's builds among all starts, and that team's stored rows.
    static std::pair<Strings, std::string> outcomeForNeighbours(bool withCalls) {
        Sandbox box;
        box.buildWith(":");
        const std::string token = newToken();
        Together setting{{SetLimit{{LimitKind::GlobalCap}, 1}, Pause{{}, "until all is asked"}}};
        for (const std::string site : {"secret-1", "secret-2", "own"}) {
            setting.commands.emplace_back(
                AddSite{{.name = site, .team = site == "own" ? "parks" : "secret"}});
            for (int branch = 0; branch < 6; ++branch) {
                setting.commands.emplace_back(Submit{site, fmt::format("b{}", branch)});
            }
        }
        box.run(setting);
        box.run(CreateToken{"parks", Role::Operator, hashOfToken(token), Scope::team("parks")});
        Served served(box);
        served.bearer(Role::Viewer);
        if (withCalls && callEverything(served, token) < 10) {
            abandon("Hardly a call was accepted, so nothing is shown.");
        }
        for (const auto& [id, rollout] :
             std::map(box.state().all<Rollout>().begin(), box.state().all<Rollout>().end())) {
            std::ignore = box.attempt(SteerRollout{id, RolloutAction::Cancel, "its builds would take turns"});
        }
        box.run(Resume{});
        waitUntil([&] {
            return box.sql("SELECT count(*) FROM builds WHERE id <= 12 AND state = 'success'") == "12";
        });
        Strings order;
        for (int id = 1; id <= 12; ++id) {
            order.push_back(box.sql(fmt::format("SELECT count(*) FROM builds WHERE started_at <= (SELECT "
                                                "started_at FROM builds WHERE id = {})",
                                                id)));
        }
        return {order, box.sql("SELECT string_agg((to_jsonb(s) - 'created_at' - 'followed_since' - "
                               "'turn')::text, ' ' ORDER BY id) FROM sites s WHERE team = 'secret'") +
                           box.sql("SELECT string_agg(concat_ws(' ', id, site_id, branch, state, requests, "
                                   "front_at), ';' ORDER BY id) FROM builds WHERE site_id <= 2") +
                           box.sql("SELECT count(*) FROM audit WHERE scope_name LIKE 'secret%'")};
    }

private Q_SLOTS:

    void noRouteShowsOrChangesAnythingOutside() {
        Scene scene;
        const auto changes = [&] {
            return scene.box.sql("SELECT count(*) FROM audit WHERE actor = 'token parks'");
        };
        for (const http::Route& route : http::operationRoutes()) {
            for (const char* argument : {"1", "2", "secret", "parks/secret"}) {
                const std::string path = pathOf(route.pattern, argument).toStdString();
                for (const char* body : {"{}", R"({"reason":"r"})", R"({"reason":"r","site":"secret"})",
                                         R"({"reason":"r","team":"parks"})", R"({"ids":[2]})",
                                         R"({"state":"waiting"})", R"({"site":"secret","branch":"b"})"}) {
                    const Answered answer = scene.call(std::string(route.method).c_str(), path,
                                                       route.method == "GET" ? "" : body);
                    const bool echoes =
                        answer.status >= 400 && (path + body).find("secret") != std::string::npos;
                    // One operation has a field of that name, which a refusal lists.
                    const bool leaks =
                        answer.text.find("secret") < answer.text.find("The fields are") && !echoes;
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

    void nothingThatATokenCallsChangesAnotherTeamsOrderOrData() {
        const auto [quietOrder, quietData] = outcomeForNeighbours(false);
        const auto [order, data] = outcomeForNeighbours(true);
        QCOMPARE(quietOrder.size(), 12U);
        QCOMPARE(order, quietOrder);
        QCOMPARE(data, quietData);
    }
};

} // namespace headgate

HEADGATE_TEST(ConfinementTest)
#include "confinement_test.moc"
