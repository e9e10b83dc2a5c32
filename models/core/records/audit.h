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
    std::optional<std::int64_t> relayed; ///< The order by which another process passed the command on.

    Scope confinedTo; ///< The one site or team that its token is confined to; all sites for anyone else.
    std::optional<Token> token; ///< None unless it comes through the API.

    [[nodiscard]] bool confined() const { return confinedTo.kind != ScopeKind::All; }

    /// Its token if that is a submitter's, and otherwise the id 0.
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
    std::string databaseUser; ///< Filled in by PostgreSQL, whatever a writer claims.
    std::string action;       ///< A stable word for scripts, such as "pause".
    Scope scope;
    std::string summary;
    std::string reason;

    // What an undo needs: the control that began or ended, or the setting with its values.
    std::optional<ControlId> control;
    std::optional<LimitKind> limitKind;
    std::optional<int> previous;
    std::optional<int> value;

    std::optional<std::int64_t> relayed; ///< Tells PostgreSQL whose user name to fill in.

    static bool live() { return false; }

    bool operator==(const AuditEntry&) const = default;
};

/// The role that everyone has in the embedded database, where it tells nothing.
constexpr std::string_view embeddedUser = "headgate";

/// Who acted: the actor and, if that is someone else, the user whom the database authenticated.
inline std::string whoOf(const AuditEntry& entry) {
    const bool telling = !entry.databaseUser.empty() && entry.databaseUser != entry.actor &&
                         entry.databaseUser != embeddedUser;
    return telling ? entry.actor + " (as " + entry.databaseUser + ")" : entry.actor;
}

} // namespace headgate
