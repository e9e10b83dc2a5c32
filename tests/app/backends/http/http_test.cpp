#include "app/backends/http/http_driver.h"
#include "app/net/client/classification.h"
#include "tests/support/served.h"

namespace headgate {

class HttpBackendTest : public QObject {
    Q_OBJECT

    /// Answers with these in turn, and then with 200.
    static FakeServer::Answer inTurn(std::vector<http::Response> responses) {
        return [responses = std::move(responses), next = std::size_t{0}](const http::Request&) mutable {
            return std::optional(next < responses.size() ? responses[next++] : http::Response());
        };
    }

    static std::string configOf(const FakeServer& builder, const std::string& name = "builder") {
        return fmt::format("[backends.{}]\nkind = \"http\"\nurl = \"{}/builds\"\n", name, builder.url());
    }

    static void setUp(Sandbox& box, const FakeServer& builder, const std::string& more = {}) {
        box.write("headgate.toml", configOf(builder) + more);
        box.run(AddSite{{.name = "a", .backend = "builder"}, {{"builder"}}});
    }

    static Json handOff(FakeServer& builder, std::size_t index) {
        waitUntil([&] { return builder.requests().size() > index; });
        return Json::parse(builder.requests()[index].body);
    }

private Q_SLOTS:

    void theBuilderReportsThroughItsCallback() {
        Sandbox box;
        FakeServer builder;
        box.write("token", "sesame\n");
        setUp(box, builder, "token_file = \"token\"\n");
        const Served served(box);
        const BuildId id = box.submit("a");
        Json job = handOff(builder, 0);
        const std::string callback = job["status_callback"];
        job.erase("status_callback");
        QCOMPARE(dump(job), R"({"id":1,"site":"a","branch":"main","commit":null,"action":"deploy"})");
        QCOMPARE(builder.requests()[0].header("authorization"), "Bearer sesame");

        QCOMPARE(fetch("POST", callback + "0", R"({"status":"success"})").status, 403);
        QCOMPARE(fetch("POST", callback, R"({"status":"done"})").status, 400);
        QCOMPARE(fetch("POST", callback, R"({"status":"processing","commit_sha":"abc123"})").status, 200);
        QCOMPARE(box.build(id).state, BuildState::Processing);
        const std::string message =
            QByteArray("cannot clone https://ana:hush@git.example.org/ü").toBase64().toStdString();
        QCOMPARE(fetch("POST", callback, dump({{"status", "error"}, {"message", message}})).status, 200);
        QCOMPARE(fetch("POST", callback, R"({"status":"success"})").status, 200);
        const Build ended = box.build(id);
        QCOMPARE(ended.state, BuildState::Error);
        QCOMPARE(ended.message, "cannot clone https://***@git.example.org/ü");
        QCOMPARE(ended.builtCommit, "abc123");
    }

    void theAllowedVariablesAndSecretsAreAField() {
        Sandbox box;
        FakeServer builder;
        setUp(box, builder, "site_variables = ['API_*']\n");
        const Served served(box);
        QCOMPARE(box.start({"var", "set", "API_URL", "u", "--site", "a"}).finish(), 0);
        QCOMPARE(box.start({"var", "set", "OTHER", "o", "--site", "a"}).finish(), 1);
        QCOMPARE(
            box.start({"var", "import", box.write("env", "API_KEY=sesame-42"), "--site", "a", "--secret"})
                .finish(),
            0);
        const BuildId id = box.submit("a");
        const Json job = handOff(builder, 0);
        QCOMPARE(dump(job["variables"]), R"({"API_KEY":"sesame-42","API_URL":"u"})");
        const std::string message = QByteArray("sesame-42 was refused").toBase64().toStdString();
        fetch("POST", job["status_callback"], dump({{"status", "error"}, {"message", message}}));
        QCOMPARE(box.await(id, BuildState::Error).message, "*** was refused");
    }

    void aBuilderAsksForItsTurnToPublish() {
        Sandbox box;
        FakeServer builder;
        setUp(box, builder, "asks_to_publish = true\n");
        box.run(SetLimit{LimitKey::siteCap("a"), 3});
        const Served served(box);
        Strings callbacks;
        for (const char* commit : {"aaa", "bbb", "ccc"}) {
            box.submit("a", "main", commit);
            callbacks.push_back(handOff(builder, callbacks.size())["status_callback"]);
        }
        const auto ask = [&](std::size_t build) {
            return fetch("POST", callbacks[build], R"({"status":"ready"})").json()["publish"];
        };
        COMPARE_JSON(ask(1), "go");
        COMPARE_JSON(ask(0), "skip");
        COMPARE_JSON(ask(2), "wait");
        COMPARE_JSON(ask(1), "go");
        fetch("POST", callbacks[1], R"({"status":"success"})");
        COMPARE_JSON(ask(2), "go");
        box.await({1}, BuildState::Skipped);
        COMPARE_JSON(ask(0), "skip");
    }

    void passingFailuresAreRetriedWithTheSameKey() {
        Sandbox box;
        FakeServer builder(inTurn({{429, "busy", {{"Retry-After", "1"}}}, {0}, {502}}));
        setUp(box, builder);
        const Served served(box);
        const BuildId id = box.submit("a");
        waitUntil([&] { return box.build(id).heardAt.has_value(); });
        QCOMPARE(builder.requests().size(), 4U);
        for (const http::Request& request : builder.requests()) {
            QCOMPARE(request.header("idempotency-key"), fmt::format("1-{}", box.build(id).tag));
        }
        // Only the refusal gave the slot back.
        QCOMPARE(box.build(id).attempt, 2);
    }

    void aLastingRefusalFailsTheBuildInTheBuildersWords() {
        Sandbox box;
        const FakeServer builder(inTurn({{422, R"({"message":"no such engine"})"}}));
        setUp(box, builder);
        const Served served(box);
        QCOMPARE(box.await(box.submit("a"), BuildState::Error).message,
                 "The builder refused it: HTTP 422: no such engine");
    }

    void aWrongTokenOrAddressFailsNoBuild() {
        Sandbox box;
        const FakeServer builder(inTurn({{401}, {308}, {403}, {404}}));
        setUp(box, builder);
        const Served served(box);
        const BuildId id = box.submit("a");
        waitUntil([&] { return box.build(id).heardAt.has_value(); });
        QCOMPARE(box.build(id).state, BuildState::Tasked);
        QCOMPARE(box.build(id).attempt, 5);
    }

    void aRefusedConnectionLeavesTheBuildWaiting() {
        Sandbox box;
        setUp(box, FakeServer());
        const Served served(box);
        const BuildId id = box.submit("a");
        waitUntil([&] { return box.state().backendNamed("builder")->refusals > 0; });
        FakeServer builder;
        box.write("headgate.toml", configOf(builder));
        COMPARE_JSON(handOff(builder, 0)["id"], id.value);
    }

    void aSilentBuildIsCancelledThereBeforeItsSlotIsReused() {
        Sandbox box;
        bool confirms = false;
        FakeServer builder([&](const http::Request& request) {
            return http::Response{request.method == "DELETE" && !confirms ? 500 : 200};
        });
        setUp(box, builder);
        box.run(SetLimit{LimitKey::siteCap("a"), 1});
        Served served(box);
        const BuildId silent = box.submit("a");
        const BuildId next = box.submit("a", "other");
        const std::string callback = handOff(builder, 0)["status_callback"];
        waitUntil([&] { return box.build(silent).heardAt.has_value(); });
        served.stop();
        box.sql("UPDATE builds SET heard_at = heard_at - interval '15 minutes'");
        served.start();
        waitUntil([&] { return builder.requests().size() >= 3; });
        QCOMPARE(builder.requests().back().target, "/builds/1");
        QCOMPARE(box.build(next).state, BuildState::Pending);

        builder.locked([&] { confirms = true; });
        box.await(silent, BuildState::Error);
        box.await(next, BuildState::Tasked);
        const BuildId retry = box.run(Retry{{silent}}).builds.front();
        QCOMPARE(fetch("POST", callback, R"({"status":"success"})").status, 200);
        QCOMPARE(box.build(silent).state, BuildState::Error);
        QCOMPARE(box.build(retry).state, BuildState::Pending);
    }

    void aProcessThatCannotRenewItsLeaseSendsNothing() {
        FakeServer builder([](const http::Request&) { return http::Response{502}; });
        FakeServer other([](const http::Request&) { return http::Response{502}; });
        Sandbox box;
        Sandbox clock; // Its scheduler goes on sending, which shows that time enough has passed.
        setUp(box, builder);
        setUp(clock, other);
        const Served served(box);
        const Served servedClock(clock);
        box.submit("a");
        handOff(builder, 1);
        box.sql("ALTER TABLE head RENAME sequence TO elsewhere");
        waitUntil([&] { return fetch("GET", served.url("/readyz")).status == 503; });
        clock.submit("a");
        handOff(other, 2);
        const std::size_t sent = builder.requests().size();
        handOff(other, 8);
        QCOMPARE(builder.requests().size(), sent);
    }

    void aCancellationIsRepeatedUntilAFormerLeaderHasStoppedSending() {
        Sandbox box;
        FakeServer builder([](const http::Request& request) {
            return http::Response{request.method == "DELETE" ? 404 : 502};
        });
        setUp(box, builder);
        Served served(box);
        const BuildId id = box.submit("a");
        handOff(builder, 0);
        served.stop();
        box.run(Cancel{{id}});
        served.start();
        box.await(id, BuildState::Cancelled);
        QCOMPARE(std::ranges::count(builder.requests(), "DELETE", &http::Request::method), 2);
    }

    void aFailedCancellationIsRetriedWhileBuildsKeepStarting() {
        FakeServer builder([](const http::Request& request) {
            return http::Response{request.method == "DELETE" ? 500 : 200};
        });
        SendPermit permit;
        permit.renew(std::chrono::steady_clock::now() + 1h);
        HttpDriver driver({}, {.retry = 400ms}, permit, [](const Command&) {});
        const ServiceConfig config{.values = {{"url", builder.url()}}};
        driver.configure(&config, {.listen = "1"});
        driver.follow({.build = {.id = {1}, .heardAt = Time(), .stop = Stop::Cancel}, .leading = true});
        waitUntil([&, next = 1]() mutable {
            driver.follow({.build = {.id = {++next}, .heardAt = Time()}, .leading = true});
            return builder.requests().size() >= 2;
        });
    }

    void oneSlowBackEndDelaysNoOther() {
        Sandbox box;
        FakeServer slow([](const http::Request&) { return std::nullopt; });
        FakeServer quick;
        setUp(box, slow, configOf(quick, "quick"));
        box.run(AddSite{{.name = "b", .backend = "quick"}, {{"quick"}}});
        const Served served(box);
        box.submit("a");
        handOff(slow, 0);
        box.submit("b");
        COMPARE_JSON(handOff(quick, 0)["site"], "b");
        QCOMPARE(slow.requests().size(), 1U);
    }

    void theClientNeverRepeatsARequestByItself() {
        FakeServer server(inTurn({{0}}));
        const WebReply reply = sendAndWait({.url = server.url(), .body = "{}"});
        QCOMPARE(Classification::of(reply).kind, Report::Kind::InDoubt);
        QCOMPARE(server.requests().size(), 1U);
    }
};

} // namespace headgate

HEADGATE_TEST(HttpBackendTest)
#include "http_test.moc"
