#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>

namespace headgate {

/// The later kind outranks the earlier.
enum class OwnerKind { App, Team, Site };

constexpr auto enumNames(OwnerKind) {
    return spelled("app", "team", "site");
}

/// Whom a variable is set for. A site goes by its id, so that the next site of the same name inherits
/// nothing.
struct VariableOwner {
    OwnerKind kind = OwnerKind::Site;
    std::int64_t id = 0; ///< This is the id of the site or the app.
    std::string team;

    auto operator<=>(const VariableOwner&) const = default;
};

/// A value that builds get in their environment.
struct Variable {
    Id<Variable> id;
    VariableOwner owner;
    std::string name;
    std::string
        branches;      ///< Only the branches that fit this pattern get it. If it is empty, see appliesTo().
    std::string value; ///< A secret's value is sealed, and in base64.
    std::string sealedTo; ///< This is the public key of a secret, and empty for a plain variable.
    int digest = 0;       ///< It differs whenever the name or the stored value does.
    std::string setBy;
    Time setAt;
    std::optional<Time> removedAt;

    [[nodiscard]] bool secret() const { return !sealedTo.empty(); }

    /// Returns the text that is sealed together with a secret, so that no other row can pass for this one.
    [[nodiscard]] std::string binding() const {
        return std::string(nameOf(owner.kind)) + '\n' + std::to_string(owner.id) + '\n' + owner.team + '\n' +
               name + '\n' + branches + '\n';
    }

    [[nodiscard]] bool live() const { return !removedAt; }

    bool operator==(const Variable&) const = default;
};

/// The public half of the schedulers' key, to which new secrets are sealed. There is at most one such row.
struct SealingKey {
    Id<SealingKey> id;
    std::string publicKey;
    bool held = false; ///< The latest leader has the other half.

    bool operator==(const SealingKey&) const = default;
};

} // namespace headgate
