#pragma once

#include "models/core/records/setting.h"
#include "models/core/records/token.h"

namespace headgate {

enum class Channel { Scheduler, Console, CommandLine, Http };

constexpr auto enumNames(Channel) {
    return spelled("scheduler", "console", "cli", "http");
}

struct Actor {
    std::string name;
    Channel via = Channel::Scheduler;
    /// This identifies the order by which another process relayed the command, if one did.
    std::optional<std::int64_t> relayed;

    Scope confinedTo; ///< The actor's token is confined to this site or team. Any other actor has all sites.
    std::optional<Token> token; ///< An actor has a token only if it comes through the API.

    [[nodiscard]] bool confined() const { return confinedTo.kind != ScopeKind::All; }

    /// Whether its token, if it has one, lets it read every log. A database user's right is the database's to
    /// check.
    [[nodiscard]] bool readsLogs() const { return !token || token->readsEveryLog(); }

    /// Returns the id of the actor's token if that is a submitter's, and otherwise 0.
    [[nodiscard]] Id<Token> submitter() const {
        return token && token->role == Role::Submitter ? token->id : Id<Token>{};
    }

    static Actor scheduler() { return {"scheduler", Channel::Scheduler}; }
};

struct AuditEntry {
    AuditId id;
    Time at;
    std::string actor;
    Channel via = Channel::Scheduler;
    std::string databaseUser; ///< PostgreSQL fills this in, whatever a writer claims.
    std::string action;       ///< A stable word for scripts, such as "pause".
    Scope scope;
    std::string summary;
    std::string reason;

    // An undo needs these fields: the control that began or ended, or the setting with its values.
    std::optional<ControlId> control;
    std::optional<LimitKind> limitKind;
    std::optional<int> previous;
    std::optional<int> value;

    std::optional<std::int64_t> relayed; ///< Tells PostgreSQL whose user name to fill in.

    static bool live() { return false; }

    bool operator==(const AuditEntry&) const = default;
};

/// Everyone has this role in the embedded database, so it does not tell who acted.
constexpr std::string_view embeddedUser = "headgate";

/// Who acted: the actor and, if that is someone else, the user whom the database authenticated.
inline std::string whoOf(const AuditEntry& entry) {
    const bool telling = !entry.databaseUser.empty() && entry.databaseUser != entry.actor &&
                         entry.databaseUser != embeddedUser;
    return telling ? entry.actor + " (as " + entry.databaseUser + ")" : entry.actor;
}

} // namespace headgate
