#include "app/api/api.h"
#include "models/core/fleet/passes.h"
#include "tests/support/served.h"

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

    void aTokenWorksUntilItIsRevoked() {
        Scene api;
        const auto submitter = api.served.bearer(Role::Submitter);
        const auto viewer = api.served.bearer(Role::Viewer);
        QCOMPARE(fetch("GET", api.served.url("/healthz")).status, 200);
        QCOMPARE(fetch("POST", api.served.url("/v1/builds"), request, submitter).status, 202);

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

    void aFleetCanBeSetUpAndChanged() {
        Scene api;
        QCOMPARE(api.call("POST", "/v1/apps", R"({"name":"shop","redeploy_days":7,"beta_days":1})").status,
                 201);
        QCOMPARE(api.call("PATCH", "/v1/apps/shop", R"({"beta_days":null,"branch":"live"})").status, 200);
        const Json app = api.call("GET", "/v1/apps").json()[0];
        COMPARE_JSON(Json::array({app["redeploy_days"], app["beta_days"], app["branch"]}),
                     Json::array({7, nullptr, "live"}));

        const std::string rows = dump({{"csv", "name;app\nshop-1;shop\nshop-2;shop\n"}});
        QCOMPARE(api.call("POST", "/v1/imports/instances", rows).status, 200);
        QCOMPARE(api.call("DELETE", "/v1/instances/shop-1", R"({"reason":"left"})").status, 409);
        QCOMPARE(api.call("DELETE", "/v1/instances/shop-1", R"({"reason":"left","claimed":true})").status,
                 200);
        COMPARE_JSON(api.call("GET", "/v1/instances").json()[0]["status"], "removing");

        QCOMPARE(api.call("POST", "/v1/passes/nightly/schedule", R"({"at":"04:30","zone":"Europe/Zurich"})")
                     .status,
                 200);
        QCOMPARE(scheduleOf(api.box.state(), Pass::Nightly).cadence.zone, "Europe/Zurich");
        QCOMPARE(api.call("POST", "/v1/passes/nightly/run").status, 200);
        COMPARE_JSON(api.call("GET", "/v1/passes?all=true").json()[0]["pass"], "nightly");
        QCOMPARE(api.call("GET", "/v1/gates").json().size(), 3U);
    }

    void aDryRunAnswersAndChangesNothing() {
        Scene api;
        const std::size_t audited = api.box.history.audit({}).size();
        for (const auto& [path, body] : std::map<std::string, std::string>{
                 {"/v1/builds", R"({"site":"org/a","branch":"main","dry_run":true})"},
                 {"/v1/pause", R"({"reason":"r","dry_run":true})"},
                 {"/v1/imports/sites", R"({"csv":"name\nb\n","dry_run":true})"}}) {
            QCOMPARE(api.call("POST", path, body).status / 100, 2);
        }
        QCOMPARE(api.call("POST", "/v1/pause", R"({"site":"nope","reason":"r","dry_run":true})").status, 404);
        QCOMPARE(api.box.history.audit({}).size(), audited);
        QCOMPARE(api.box.state().load(), Load{});
        QCOMPARE(api.box.state().all<Site>().size(), 1U);
    }

    void anAdminMakesAndRevokesTokens() {
        Scene api;
        api.token = api.served.bearer(Role::Admin);
        const std::string made =
            api.call("POST", "/v1/tokens", R"({"name":"bot","role":"viewer"})").json()["token"];
        const auto status = [&] {
            return fetch("GET", api.served.url("/v1/status"), {}, {{"Authorization", "Bearer " + made}})
                .status;
        };
        waitUntil([&] { return status() == 200; });
        QCOMPARE(api.call("GET", "/v1/tokens").text.find(hashOfToken(made)), std::string::npos);
        QCOMPARE(api.call("DELETE", "/v1/tokens/bot").status, 200);
        waitUntil([&] { return status() == 401; });
    }

    void aLogIsReadFromAnOffset() {
        Scene api;
        api.box.buildWith("echo first second");
        api.box.await(api.box.submit("org/a"), BuildState::Success);
        VERIFY_HAS(api.call("GET", "/v1/builds/1/log").text, "first second");
        QVERIFY(api.call("GET", "/v1/builds/1/log?offset=6").text.starts_with("second"));
    }

    void aRemovedSitesHistoryIsStillListed() {
        Scene api;
        api.box.submit("org/a");
        QCOMPARE(api.call("DELETE", "/v1/sites/org/a").status, 200);
        waitUntil([&] { return api.box.state().all<Site>().empty(); });
        COMPARE_JSON(api.call("GET", "/v1/builds?site=org/a").json()[0]["site"], "org/a");
        COMPARE_JSON(api.box.start({"builds", "--all", "--site", "org/a", "--json"}).json()[0]["site"],
                     "org/a");
        QCOMPARE(api.call("POST", "/v1/sites", R"({"name":"org/a"})").status, 201);
        QCOMPARE(api.call("GET", "/v1/builds?site=org/a").json().size(), 0U); // The name is a new site's now.
    }
};

} // namespace headgate

HEADGATE_TEST(ApiTest)
#include "api_test.moc"
