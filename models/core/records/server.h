#pragma once

#include "models/core/base/ids.h"

#include <string>

namespace headgate {

/// The leader's HTTP server, so that a console elsewhere can show its addresses. There is at most one row.
struct Server {
    Id<Server> id;
    std::string address; ///< This is empty if the leader does not listen.

    bool operator==(const Server&) const = default;
};

} // namespace headgate
