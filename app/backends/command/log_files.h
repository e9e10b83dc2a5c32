#pragma once

#include "app/system/home.h"

namespace headgate {

/// Up to `most` bytes of a build's log, from `offset` on. Fails, saying why, if this machine has no log.
Result<std::string> readLog(const Home& home, const std::string& database, const Build& build,
                            std::int64_t offset, std::int64_t most);

/// Deletes a bounded number of the logs that have outlived their retention.
void pruneLogs(const Home& home);

} // namespace headgate
