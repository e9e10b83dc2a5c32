#include "app/store/administration.h"
#include "app/store/codec.h"
#include "app/store/migrate.h"
#include "app/store/queries.h"
#include "models/core/base/text.h"

namespace headgate {

std::vector<Grant> listGrants(const Database& database) {
    std::vector<Grant> grants;
    database.connect()->script(query("roles_list"), [&](auto fields) {
        Grant& grant = grants.emplace_back();
        decodeRow(fields, grant.user, grant.role);
    });
    return grants;
}

Result<> grantRole(const Database& database, const std::string& user, std::optional<Role> role, bool create,
                   bool logs) {
    if (database.isEmbedded()) {
        return fail(Fault::Invalid, "The embedded database has one user: you. Roles are for a shared one; "
                                    "set HEADGATE_DATABASE_URL.");
    }
    if (role == Role::Submitter || role == Role::Admin || user.empty() || user.size() > 63 ||
        plainLine(user) != user) {
        return fail(Fault::Invalid,
                    "Name a PostgreSQL user of 1 to 63 bytes, and the role viewer or operator.");
    }
    const auto connection = database.connect();
    bool weOwn = false;
    bool exists = false;
    bool theyOwn = false;
    connection->run(query("roles_standing"), with(user),
                    [&](auto fields) { decodeRow(fields, weOwn, exists, theyOwn); });
    if (!weOwn) {
        return fail(Fault::Forbidden, "Only the user who owns Headgate's tables can change roles.");
    }
    if (!exists && !(create && role)) {
        return fail(Fault::NotFound, "PostgreSQL has no user named {}. Check the spelling, or add --create.",
                    quote(user));
    }
    if (theyOwn) {
        return fail(Fault::Conflict, "{} owns the tables or is a superuser, so no role could limit them.",
                    user);
    }
    applyRole(*connection, user,
              std::string(role == Role::Viewer && logs ? "viewer with logs"
                          : role                       ? nameOf(*role)
                                                       : "none"));
    return {};
}

} // namespace headgate
