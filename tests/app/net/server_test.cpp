#include "tests/support/web.h"

#include <QTcpSocket>

namespace headgate {

class ServerTest : public QObject {
    Q_OBJECT

    struct Client : QTcpSocket {
        Client(const FakeServer& server, const QByteArray& bytes) {
            connectToHost("127.0.0.1", static_cast<quint16>(QUrl(server.url().c_str()).port()));
            waitForConnected();
            write(bytes);
            flush();
        }

        std::string untilClosed() {
            waitUntil([this] { return state() == UnconnectedState; });
            return readAll().toStdString();
        }
    };

private Q_SLOTS:

    void whatIsMalformedOrTooLargeIsRefusedBeforeItHasArrived() {
        FakeServer server;
        const QByteArray post = "POST / HTTP/1.1\r\n";
        VERIFY_HAS(Client(server, "nonsense\r\n\r\n").untilClosed(), "400 Bad Request");
        VERIFY_HAS(Client(server, post + "X: " + QByteArray(20'000, 'x')).untilClosed(), "431");
        VERIFY_HAS(Client(server, post + "Content-Length: 200000000\r\n\r\n").untilClosed(), "413");
        VERIFY_HAS(Client(server, post + "Transfer-Encoding: chunked\r\n\r\n" +
                                      ("80000\r\n" + QByteArray(0x80000, 'x') + "\r\n").repeated(3))
                       .untilClosed(),
                   "413");
        QVERIFY(server.requests().empty());
    }

    void aSlowClientIsToldSo() {
        const FakeServer server(FakeServer::agree, {.head = 300ms, .body = 300ms});
        VERIFY_HAS(Client(server, "POST / HTTP/1.1\r\nHo").untilClosed(), "408");
        VERIFY_HAS(Client(server, "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nabc").untilClosed(), "408");
    }

    void idleConnectionsCannotKeepOthersOut() {
        const FakeServer server(FakeServer::agree, {.head = 1h, .connections = 3});
        std::list<Client> idle;
        for (int i = 0; i < 6; ++i) {
            idle.emplace_back(server, "GET /");
        }
        QCOMPARE(fetch("GET", server.url()).status, 200);
        QCOMPARE(idle.front().untilClosed(), "");
    }

    void largeBodiesShareOneBudget() {
        const FakeServer server(FakeServer::agree, {.largeBodyBytes = 100'000});
        QCOMPARE(fetch("POST", server.url(), std::string(500'000, 'x')).status, 503);
        QCOMPARE(fetch("POST", server.url(), std::string(150'000, 'x')).status, 200);
    }

    void requestsOnOneConnectionAreAnsweredInOrder() {
        const FakeServer server(
            [](const http::Request& request) { return http::Response{200, request.body}; });
        const std::string answers =
            Client(server, "POST / HTTP/1.1\r\nContent-Length: 3\r\nExpect: 100-continue\r\n\r\none"
                           "POST / HTTP/1.1\r\nContent-Length: 3\r\nConnection: close\r\n\r\ntwo")
                .untilClosed();
        QVERIFY(answers.starts_with("HTTP/1.1 100 Continue") && answers.ends_with("two"));
        VERIFY_HAS(answers, "oneHTTP/1.1 200");
    }
};

} // namespace headgate

HEADGATE_TEST(ServerTest)
#include "server_test.moc"
