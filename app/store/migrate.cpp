#include "app/store/migrate.h"

#include "app/store/codec.h"
#include "app/store/embedded_sql.h"
#include "app/store/queries.h"
#include "models/ports/store.h"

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
    for (const std::string_view migration :
         std::span(migrationFiles()).subspan(static_cast<std::size_t>(storedVersion(connection)))) {
        connection.script(std::string(migration));
    }
    connection.run(query("schema_set_version"), with(schemaVersion()));
    connection.script("COMMIT");
}

} // namespace headgate
