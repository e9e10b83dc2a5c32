#pragma once

#include "app/store/database.h"
#include "models/ports/logs.h"

namespace headgate {

/// Writes logs and deletes what is old, on a connection of its own. One thread at a time; any call may throw
/// StoreError.
class LogStore {
public:
    struct Extent {
        std::int64_t length = 0;
        std::int64_t received = 0; ///< Before secrets were hidden.
    };

    explicit LogStore(Database database) : link_(std::move(database)) {}

    /// What `write` does is committed together, and on disk if it is `final`.
    void transact(bool final, const std::function<void()>& write);

    /// Makes the log if need be, and keeps others from it until the commit.
    Extent open(LogId log);
    void append(LogId log, std::int64_t start, std::string_view bytes, std::int64_t received);
    /// Deletes what lies between the head and the tail.
    void trim(LogId log);

    /// Each deletes a bounded amount, and says whether more may be left.
    bool pruneLogs(std::int64_t mostBytes);
    bool pruneBuilds(int days);

private:
    Link link_;
};

} // namespace headgate
