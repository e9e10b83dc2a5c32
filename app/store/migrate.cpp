#include "app/store/migrate.h"

#include "app/store/codec.h"
#include "app/store/embedded_sql.h"
#include "app/store/queries.h"
#include "models/ports/store.h"

#include <map>

namespace headgate {
namespace {

int storedVersion(Connection& connection) {
    int value = 0;
    const RowReader read = [&](auto fields) { decodeRow(fields, value); };
    connection.script(query("schema_exists"), read);
    if (value > 0) {
        connection.script(query("schema_version"), read);
    }
    checkSchemaVersion(value);
    return value;
}

/// New tables must belong to whoever owns the others, even if a superuser is the first to connect.
void becomeOwner(Connection& connection, int stored) {
    std::string owner;
    bool may = false;
    connection.script(query("schema_owner"), [&](auto fields) { decodeRow(fields, owner, may); });
    if (!may) {
        throw StoreError(
            fmt::format("The database's schema is version {}, and this program needs {}. Its owner, {}, "
                        "upgrades it by running any command, such as headgate status.",
                        stored, schemaVersion(), owner));
    }
    connection.run("SELECT set_config('role', $1, true)", with(owner));
    // Writers take this lock first, so none is left holding a table that a migration needs.
    connection.longScript(query("head_lock"));
}

/// PostgreSQL asks for the right to create a schema even where it exists already.
std::string_view withoutCreatingSchema(Connection& connection, std::string_view first) {
    constexpr std::string_view statement = "CREATE SCHEMA IF NOT EXISTS headgate;";
    int exists = 0;
    connection.script(query("schema_namespace_exists"), [&](auto fields) { decodeRow(fields, exists); });
    return exists > 0 ? first.substr(first.find(statement) + statement.size()) : first;
}

void renewRoles(Connection& connection) {
    std::map<std::string, std::string> roles;
    connection.script(query("roles_granted"), [&](auto fields) { roles.emplace(*fields[0], *fields[1]); });
    for (const auto& [user, role] : roles) {
        applyRole(connection, user, role);
    }
}

} // namespace

int schemaVersion() {
    return static_cast<int>(migrationFiles().size());
}

void checkSchemaVersion(int found) {
    if (found > schemaVersion()) {
        throw StoreError(fmt::format("The database's schema is version {}, newer than this program's {}. "
                                     "Upgrade Headgate on this machine.",
                                     found, schemaVersion()));
    }
}

void migrate(Connection& connection) {
    if (storedVersion(connection) == schemaVersion()) {
        return;
    }
    connection.script(query("schema_lock"));
    const int stored = storedVersion(connection);
    if (stored > 0 && stored < schemaVersion()) {
        becomeOwner(connection, stored);
    }
    for (int next = stored; next < schemaVersion(); ++next) {
        const std::string_view migration = migrationFiles().at(static_cast<std::size_t>(next));
        connection.longScript(
            std::string(next == 0 ? withoutCreatingSchema(connection, migration) : migration));
    }
    if (stored == schemaVersion()) {
        connection.script("COMMIT"); // Another process was first.
        return;
    }
    renewRoles(connection);
    connection.run(query("schema_set_version"), with(schemaVersion()));
    connection.script("COMMIT");
}

std::string migrationScript() {
    std::string script =
        fmt::format("DO $$ BEGIN IF (SELECT schema_version FROM head) > {} THEN "
                    "RAISE 'A newer Headgate made this backup. Upgrade this one'; END IF; END $$;\n",
                    schemaVersion());
    for (int version = 2; version <= schemaVersion(); ++version) {
        script += fmt::format("SELECT schema_version < {} AS due FROM head \\gset\n\\if :due\n{}\n\\endif\n",
                              version, migrationFiles().at(static_cast<std::size_t>(version - 1)));
    }
    return script + fmt::format("UPDATE head SET schema_version = {};\n", schemaVersion());
}

void applyRole(Connection& connection, const std::string& user, const std::string& role) {
    connection.run(query("roles_choose"), with(user, role));
    connection.script(query("roles_apply"));
}

} // namespace headgate
