#pragma once

#include "app/store/database.h"
#include "models/core/base/result.h"
#include "models/ports/glance.h"

namespace headgate {

/// Reads a shared database's troubles, on a connection of its own. Unlike any other use, this does not
/// upgrade it.
Result<Glance> glanceAt(const Database& database);

} // namespace headgate
