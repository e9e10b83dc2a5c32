#pragma once

#include "app/store/database.h"
#include "models/core/base/result.h"
#include "models/core/records/token.h"

namespace headgate {

// What a database's owner does now and then. Each may also throw StoreError.

struct Grant {
    std::string user;
    std::string role; ///< "owner", "operator", "viewer" or "viewer with logs".
};

/// Gives a PostgreSQL user exactly the rights of a viewer or an operator or, with no role, none. With
/// `create`, a user that does not exist is made, without a password.
Result<> grantRole(const Database& database, const std::string& user, std::optional<Role> role, bool create,
                   bool logs = false);
std::vector<Grant> listGrants(const Database& database);

/// One consistent snapshot, in pg_dump's custom format, readable by its owner only. Schedulers may keep
/// running.
Result<> backUp(const Database& database, const std::filesystem::path& file);
/// All or nothing, and only into a database that holds nothing of anyone's.
Result<> restore(const Database& database, const std::filesystem::path& file);

} // namespace headgate
