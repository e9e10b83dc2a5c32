#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"
#include "models/core/records/scope.h"

#include <optional>
#include <string>

namespace headgate {

/// An operator may do all that a submitter or a viewer may, and an admin may also manage tokens.
enum class Role { Submitter, Viewer, Operator, Admin };

constexpr auto enumNames(Role) {
    return spelled("submitter", "viewer", "operator", "admin");
}

constexpr bool includes(Role held, Role needed) {
    return held == needed || (held >= Role::Operator && held > needed);
}

/// A key to the HTTP API. Only its hash is kept.
struct Token {
    Id<Token> id;
    std::string name;
    Role role = Role::Viewer;
    std::string hash;
    std::string createdBy;
    Time createdAt;
    std::optional<Time> revokedAt;
    Scope scope; ///< The token is confined to this scope.

    bool readsLogs = false; ///< This lets a viewer read logs. An operator always may.

    bool retries = false; ///< Lets a confined viewer retry its sites' failed builds.

    [[nodiscard]] bool readsEveryLog() const { return role >= Role::Operator || readsLogs; }

    [[nodiscard]] bool live() const { return !revokedAt; }

    bool operator==(const Token&) const = default;
};

} // namespace headgate
