#pragma once

#include "app/store/connection.h"

namespace headgate {

/// The schema version that this program reads and writes.
int schemaVersion();

/// Throws StoreError for a schema that is newer than this program.
void checkSchemaVersion(int found);

/// Brings the schema up to date in one transaction. Safe when several processes start together.
void migrate(Connection& connection);

/// For psql, within a transaction: brings a schema of any older version up to date, and fails on a newer one.
std::string migrationScript();

/// Gives a user exactly the rights of a "viewer" or an "operator" on today's tables, or "none".
void applyRole(Connection& connection, const std::string& user, const std::string& role);

} // namespace headgate
