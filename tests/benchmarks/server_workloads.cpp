#include "models/support/secrets.h"
#include "tests/benchmarks/rig/rig.h"
#include "tests/support/web.h"

#include <QTcpSocket>
#include <QThread>

namespace headgate {

namespace {

/// Sends requests one after another on one connection, and returns how many were accepted.
int requestBuilds(quint16 port, const std::string& token, int first, int count) {
    QTcpSocket socket;
    socket.connectToHost("127.0.0.1", port);
    socket.waitForConnected();
    int accepted = 0;
    for (int i = first; i < first + count; ++i) {
        const std::string body = fmt::format(R"({{"site":"s{}","branch":"b{}"}})", i % 1000, i);
        socket.write(
            fmt::format(
                "POST /v1/builds HTTP/1.1\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n{}", token,
                body.size(), body)
                .c_str());
        QByteArray answer;
        while (!answer.endsWith("\"message\":null}") && socket.waitForReadyRead()) {
            answer += socket.readAll();
        }
        accepted += int{answer.startsWith("HTTP/1.1 202")};
    }
    return accepted;
}

} // namespace

Measured footprint(Rig& rig) {
    rig.box.buildWith(R"(exec sleep 600)");
    rig.seedCrowd();
    const Stopwatch clock;
    Program serve = rig.box.start({"serve"}, rig.environment);
    waitUntil([&] { return serve.err().find("Leading") != std::string::npos; });
    const double leading = clock.ms();
    QTest::qWait(3000);
    return {{"leading_ms", leading},
            {"idle_percent_of_a_core", percentOfACore(serve.pid(), 30s)},
            {"peak_mb", peakMegabytes(serve.pid())}};
}

Measured apiRate(Rig& rig) {
    constexpr int connections = 16;
    constexpr int each = 2000;
    rig.box.buildWith(R"(exec sleep 600)");
    const std::string token = rig.token();
    Program serve = rig.box.start({"serve", "--listen", "0"}, rig.environment);
    const auto port = static_cast<quint16>(QUrl(serve.address().c_str()).port());
    std::atomic<int> accepted = 0;
    const Stopwatch clock;
    std::vector<std::unique_ptr<QThread>> clients;
    for (int i = 0; i < connections; ++i) {
        clients
            .emplace_back(QThread::create([&, i] { accepted += requestBuilds(port, token, i * each, each); }))
            ->start();
    }
    std::ranges::for_each(clients, [](const auto& client) { client->wait(); });
    return {{"requests_per_s", accepted * 1000.0 / clock.ms()}, {"refused", connections * each - accepted}};
}

Measured remoteVerbs(Rig& rig) {
    rig.box.buildWith("exec sleep 600");
    const std::string token = newToken();
    rig.seed(1, [&](int) {
        return Together{{CreateToken{"bench", Role::Operator, hashOfToken(token)}, Pause{{}, "bench"}}};
    });
    Program serve = rig.box.start({"serve", "--listen", "0"}, rig.environment);
    const Variables local = rig.environment;
    const Variables remote{{"HEADGATE_SERVER", serve.address().c_str()}, {"HEADGATE_TOKEN", token.c_str()}};
    Measured figures;
    for (const Strings& words : std::vector<Strings>{{"status"}, {"submit", "s1", "main"}, {"sites"}}) {
        for (const auto& [name, variables] : {std::pair{"remote", remote}, {"local", local}}) {
            rig.environment = variables;
            std::vector<double> times;
            for (int i = 0; i < 21; ++i) {
                const Stopwatch clock;
                rig.runCommand(words);
                times.push_back(clock.ms());
            }
            figures[fmt::format("{}_{}_ms", words.front(), name)] = quantile(times, 0.5);
        }
    }
    return figures;
}

Measured applySettings(Rig& rig) {
    rig.box.buildWith(":");
    const auto write = [&](int changed) {
        std::string text;
        for (int i = 0; i < 10'000; ++i) {
            text += fmt::format("[sites.s{}]\nbranches = [\"main\"]\nteam = \"t{}\"\npreviews = {}\n", i,
                                i % 100, i < changed);
        }
        return rig.box.write("fleet.toml", text).string();
    };
    Program serve = rig.box.start({"serve", "--listen", "0"}, rig.environment);
    serve.address();
    Measured figures;
    for (const auto& [name, changed] : {std::pair{"all_changed_ms", 0}, {"ten_changed_ms", 10}}) {
        const std::string file = write(changed);
        const Stopwatch clock;
        rig.runCommand({"apply", file});
        figures[name] = clock.ms();
    }
    const Stopwatch clock;
    rig.runCommand({"export"});
    figures["export_ms"] = clock.ms();
    return figures;
}

Measured widePush(Rig& rig) {
    rig.box.write("secret", "secret");
    rig.box.buildWith("exec sleep 600", "[webhooks]\nsecret_file = \"secret\"\n");
    rig.seed(1000, [](int i) -> Command {
        return EditSite{{.name = fmt::format("s{}", i), .repository = "otter/shop"}};
    });
    Program serve = rig.box.start({"serve", "--listen", "0"}, rig.environment);
    const std::string address = serve.address();
    waitUntil([&] { return fetch("GET", address + "/readyz").status == 200; });
    const Json body{{"ref", "refs/heads/main"},
                    {"before", "0"},
                    {"after", "abc"},
                    {"project", {{"path_with_namespace", "otter/shop"}}}};
    const Stopwatch clock;
    const Answered answer = fetch("POST", address + "/v1/webhooks/gitlab", dump(body),
                                  {{"X-Gitlab-Event", "Push Hook"}, {"X-Gitlab-Token", "secret"}});
    return {{"answered_ms", clock.ms()}, {"sites", static_cast<double>(answer.json()["sites"].size())}};
}

Measured following(Rig& rig) {
    // As Gitea, which is asked most often, with 20 branches in each repository.
    Json branches = Json::array();
    for (int i = 0; i < 20; ++i) {
        branches.push_back({{"name", fmt::format("b{}", i)}, {"commit", {{"id", fmt::format("{:040}", i)}}}});
    }
    FakeServer forge([list = dump(branches)](const http::Request&) { return http::Response{200, list}; });
    rig.box.buildWith("true", fmt::format("[forges.f]\nkind = \"gitea\"\nurl = \"{}\"\n", forge.url()));
    rig.seed(10'000, [](int i) -> Command {
        return AddSite{{.name = fmt::format("f{}", i), .repository = fmt::format("org/r{}", i)}};
    });
    Program serve = rig.box.start({"serve"}, rig.environment);
    waitUntil([&] { return forge.requests().size() > 10; });
    const std::size_t before = forge.requests().size();
    const double percent = percentOfACore(serve.pid(), 15s);
    return {{"percent_of_a_core", percent},
            {"requests_per_s", static_cast<double>(forge.requests().size() - before) / 15}};
}

} // namespace headgate
