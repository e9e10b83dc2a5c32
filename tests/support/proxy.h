#pragma once

#include "app/posix/descriptor.h"
#include "tests/support/sandbox.h"

#include <atomic>
#include <thread>

namespace headgate {

/// Offers a sandbox's PostgreSQL on a loopback port, as a shared server would be, and can swallow its
/// traffic without closing any socket.
class Proxy {
public:
    explicit Proxy(const Sandbox& sandbox);

    [[nodiscard]] std::string url(const std::string& user = "headgate",
                                  const std::string& name = "postgres") const;

    std::atomic<bool> swallowing = false;

private:
    void serve(const std::stop_token& stop);

    Descriptor cluster_;
    Descriptor listener_;
    int port_ = 0;
    std::jthread thread_;
};

} // namespace headgate
