#pragma once

#include "app/store/connection.h"

namespace headgate {

/// The schema version that this program reads and writes.
int schemaVersion();

/// Throws StoreError for a schema that is newer than this program.
void checkSchemaVersion(int found);

/// Brings the schema up to date in one transaction. Safe when several processes start together.
void migrate(Connection& connection);

} // namespace headgate
