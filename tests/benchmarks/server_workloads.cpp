#include "tests/benchmarks/rig/rig.h"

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

} // namespace headgate
