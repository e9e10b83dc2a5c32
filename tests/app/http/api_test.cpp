#include "app/http/api.h"
#include "tests/support/served.h"

#include <QRegularExpression>

namespace headgate {

class ApiTest : public QObject {
    Q_OBJECT

    struct Scene {
        Scene() { box.run(AddSite{{.name = "org/a", .cap = 1}}); }

        Answered call(const QByteArray& verb, const std::string& path, const std::string& body = {}) const {
            return fetch(verb, served.url(path), body, token);
        }

        Sandbox box;
        Served served{box};
        std::map<QByteArray, std::string> token = served.bearer(Role::Operator);
    };

    static constexpr const char* request = R"({"site":"org/a","branch":"main"})";

private Q_SLOTS:

    void eachRoleMayDoItsOwnWorkUntilItIsRevoked() {
        Scene api;
        const auto submitter = api.served.bearer(Role::Submitter);
        const auto viewer = api.served.bearer(Role::Viewer);
        QCOMPARE(fetch("GET", api.served.url("/healthz")).status, 200);
        QCOMPARE(fetch("POST", api.served.url("/v1/builds"), request, submitter).status, 202);
        for (const http::Route& route : http::Api::routes()) {
            const std::string url =
                api.served.url(QString(route.pattern.data()).replace('*', '9').toStdString());
            QCOMPARE(fetch(route.method.data(), url).status, 401);
            QCOMPARE(fetch(route.method.data(), url, {}, viewer).status == 403, route.method != "GET");
            QCOMPARE(fetch(route.method.data(), url, {}, submitter).status == 403,
                     route.role && route.role != Role::Submitter);
        }
        QCOMPARE(api.box.sql("SELECT count(*) FROM tokens t WHERE t::text LIKE '%" +
                             viewer.begin()->second.substr(10) + "%'"),
                 "0");
        api.box.run(RevokeToken{"viewer"});
        waitUntil([&] { return fetch("GET", api.served.url("/v1/status"), {}, viewer).status == 401; });
    }

    void anIdempotencyKeyRecordsOneRequest() {
        Scene api;
        api.token["Idempotency-Key"] = "k1";
        COMPARE_JSON(api.call("POST", "/v1/builds", request).json()["source"], "api");
        QCOMPARE(api.call("POST", "/v1/builds/1/cancel").status, 200);
        const Json again = api.call("POST", "/v1/builds", request).json();
        COMPARE_JSON(again["id"], 1);
        COMPARE_JSON(again["state"], "cancelled");
        QCOMPARE(api.call("POST", "/v1/builds", R"({"site":"org/a","branch":"other"})").status, 409);
        QCOMPARE(api.box.sql("SELECT count(*) FROM requests"), "1");
    }

    void pagesCoverLiveAndFinishedBuildsOnce() {
        Scene api;
        for (int i = 0; i < 7; ++i) {
            api.box.submit("org/a", fmt::format("b{}", i));
        }
        QCOMPARE(api.call("POST", "/v1/builds/cancel", R"({"ids":[2,5,6]})").status, 200);
        std::string seen;
        for (Json page = api.call("GET", "/v1/builds?limit=3&site=org%2Fa").json(); !page.empty();
             page = api.call("GET", "/v1/builds?limit=3&before=" + page.back()["id"].dump()).json()) {
            for (const Json& build : page) {
                seen += build["id"].dump();
            }
        }
        QCOMPARE(seen, "7654321");
        COMPARE_JSON(api.call("GET", "/v1/builds/5").json()["state"], "cancelled");
        VERIFY_HAS(api.call("GET", "/metrics").text,
                   "headgate_site_builds{site=\"org/a\",state=\"pending\"} 3");
    }

    void controlsAreAuditedUnderTheTokensName() {
        Scene api;
        const Json capped =
            api.call("POST", "/v1/limits/site_cap", R"({"site":"org/a","value":5,"for":"30m"})").json();
        COMPARE_JSON(api.call("GET", "/v1/sites/org/a").json()["cap"], 5);
        QCOMPARE(api.call("POST", "/v1/audit/" + capped["undo"][0].dump() + "/undo").status, 200);
        COMPARE_JSON(api.call("GET", "/v1/sites/org%2Fa").json()["cap"], 1);
        QCOMPARE(
            api.call("POST", "/v1/limits/site_cap", R"({"site":"org/a","value":3,"if_revision":0})").status,
            409);
        QCOMPARE(api.call("POST", "/v1/pause", R"({"reason":"upgrade"})").status, 200);
        COMPARE_JSON(api.call("GET", "/v1/status").json()["paused"], true);
        const Json entry = api.call("GET", "/v1/audit?limit=1").json()[0];
        COMPARE_JSON(entry["actor"], "token operator");
        COMPARE_JSON(entry["via"], "http");
        VERIFY_HAS(api.call("GET", "/v1/timeline").text, "| token operator | pause |");
        QCOMPARE(api.call("POST", "/v1/resume").status, 200);
        api.box.run(SaveApp{"shop", {}});
        COMPARE_JSON(api.call("POST", "/v1/claims", R"({"app":"shop"})").json()["status"], "creating");
    }

    void badInputIsRefusedByNameAndChangesNothing() {
        Scene api;
        const std::vector<std::tuple<std::string, std::string, int, std::string>> cases{
            {"/v1/builds", "{", 400, "JSON object"},
            {"/v1/builds", std::string(100'000, '['), 400, "nested"},
            {"/v1/builds", std::string(2 << 20, ' '), 413, "limit of 1048576 bytes"},
            {"/v1/builds", R"({"site":"nope","branch":"main"})", 404, "no site named"},
            {"/v1/builds", R"({"site":"org/a","branch":"a\u0000b"})", 400, "branch"},
            {"/v1/builds", R"({"site":"org/a","branch":7})", 400, "must be a string"},
            {"/v1/pause", R"({"sight":"org/a","reason":"typo"})", 400, "is not a field"},
            {"/v1/pause", R"({"site":null,"reason":"unset"})", 400, "is empty"},
            {"/v1/limits/global_cap", R"({"value":-1})", 400, "out of range"},
            {"/v1/limits/global_cap", R"({"value":1.5})", 400, "whole number"},
            {"/v1/builds/cancel", "{}", 400, "either ids"},
            {"/v1/status", "{}", 405, "not a method"}};
        const std::size_t audited = api.box.history.audit({}).size();
        for (const auto& [path, body, status, words] : cases) {
            const Answered answer = api.call("POST", path, body);
            VERIFY_HAS(answer.text, words);
            QCOMPARE(answer.status, status);
        }
        QCOMPARE(api.box.history.audit({}).size(), audited);
        QCOMPARE(api.box.state().load(), Load{});
    }

    void theOpenApiFileListsExactlyTheRoutes() {
        std::set<std::string> documented;
        QString path;
        for (const QString& line :
             QString::fromStdString(contentOf(HEADGATE_SOURCE "/docs/openapi.yaml")).split('\n')) {
            if (line.startsWith("  /")) {
                path = line.trimmed().chopped(1).replace(QRegularExpression("{\\w+}"), "*");
            } else if (const auto verb = QRegularExpression("^    (get|post|patch|delete):").match(line);
                       verb.hasMatch()) {
                documented.insert((verb.captured(1).toUpper() + ' ' + path).toStdString());
            }
        }
        std::set<std::string> served{"GET /healthz", "GET /readyz", "POST /v1/webhooks/*",
                                     "POST /v0/build/*/status/*"};
        for (const http::Route& route : http::Api::routes()) {
            served.insert(fmt::format("{} {}", route.method, route.pattern));
        }
        QCOMPARE(fmt::format("{}", fmt::join(documented, "\n")), fmt::format("{}", fmt::join(served, "\n")));
    }
};

} // namespace headgate

HEADGATE_TEST(ApiTest)
#include "api_test.moc"
