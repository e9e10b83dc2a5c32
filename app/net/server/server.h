#pragma once

#include "app/net/server/message.h"
#include "models/core/base/time.h"
#include "models/ports/endpoint.h"

#include <memory>

namespace headgate::http {

/// HTTP/1.1 on a thread of its own, in bounded memory whatever clients do. Its source is the only file that
/// includes Beast, which is slow to compile.
class Server {
public:
    struct Limits {
        Duration head = 10s; ///< For a request's head, counted from when the connection falls idle.
        Duration body = 30s;
        std::size_t connections = 500;          ///< One more closes the one that has kept us waiting longest.
        std::size_t largeBodyBytes = 100 << 20; ///< Of all bodies together, beyond the first 64 KiB of each.
    };

    static Result<std::unique_ptr<Server>> listen(const Endpoint& endpoint, Handler& handler,
                                                  const Limits& limits);
    ~Server();

    /// With the port that the system chose, if 0 was asked for.
    [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }

    struct Core;

private:
    Server() = default;

    Endpoint endpoint_;
    std::unique_ptr<Core> core_;
};

} // namespace headgate::http
