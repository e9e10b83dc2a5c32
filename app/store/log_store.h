#pragma once

#include "app/store/database.h"
#include "models/ports/logs.h"

#include <map>

namespace headgate {

/// Writes logs and deletes what is old, on a connection of its own. One thread at a time; any call may throw
/// StoreError.
class LogStore {
public:
    struct Extent {
        std::int64_t length = 0;
        std::int64_t received = 0; ///< Before secrets were hidden.
    };

    /// Bytes for the end of a log. They are stored only if the log ends at `start`.
    struct Addition {
        std::int64_t start = 0;
        std::string bytes;
        std::int64_t received = 0;
        bool trim = false; ///< Afterwards, delete what lies between the head and the tail.
    };

    explicit LogStore(Database database) : link_(std::move(database)) {}

    /// Writes to any number of logs in one round trip, and waits for the disk if `durably`. Returns how each
    /// log stood before. One that is left out is of a build that the database does not have.
    std::map<LogId, Extent> write(const std::map<LogId, Addition>& additions, bool durably);

    /// Each deletes a bounded amount, and says whether more may be left.
    bool pruneLogs(std::int64_t mostBytes);
    bool pruneBuilds(int days);

private:
    Link link_;
};

} // namespace headgate
