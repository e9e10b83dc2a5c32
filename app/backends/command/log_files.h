#pragma once

#include "app/os/home.h"
#include "models/ports/history.h"

namespace headgate {

/// About `most` bytes of a build's log, from `offset` on: from the database or, where that has no more, from
/// a file on this machine.
Result<LogPiece> readLog(History& history, const Home& home, const std::string& database, const Build& build,
                         std::int64_t offset, std::int64_t most);

/// Deletes a bounded number of the logs that have outlived their retention.
void pruneLogs(const Home& home);

} // namespace headgate
