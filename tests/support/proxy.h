#pragma once

#include "app/os/descriptor.h"
#include "tests/support/sandbox.h"

#include <atomic>
#include <thread>

namespace headgate {

/// Offers a server on a loopback port, and can delay its traffic, or swallow it without closing any socket.
class Proxy {
public:
    /// To the sandbox's PostgreSQL, which is then as a shared server would be.
    explicit Proxy(const Sandbox& sandbox);
    /// To another port of loopback.
    explicit Proxy(int serverPort);

    [[nodiscard]] int port() const { return port_; }

    /// The connections that are open now go silent for good. Later ones work.
    void silenceOpenConnections();

    [[nodiscard]] std::string url(const std::string& user = "headgate",
                                  const std::string& name = "postgres") const;

    /// Later connections go to this port, as they do once a name has been moved to another server.
    void redirect(int serverPort) { serverPort_ = serverPort; }

    std::atomic<bool> swallowing = false;
    std::atomic<Duration> delay{};   ///< Of a round trip: half of it is added in each direction.
    std::atomic<int> roundTrips = 0; ///< How often a client has begun to send after an answer.
    std::atomic<std::int64_t> bytesAnswered = 0;

private:
    struct Pipe;

    bool take(Pipe& pipe, std::size_t from);
    void listen();
    [[nodiscard]] Descriptor connect() const;
    void serve(const std::stop_token& stop);

    Descriptor cluster_;
    Descriptor listener_;
    std::atomic<int> serverPort_ = 0;
    int port_ = 0;
    std::atomic<bool> silencing_ = false;
    std::jthread thread_;
};

} // namespace headgate
