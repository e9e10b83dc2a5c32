#pragma once

#include "app/store/connection.h"
#include "models/ports/store.h"

namespace headgate {

/// The row that writers lock, and what the journal says to one reader, as the query head_read gives them.
class JournalHead {
public:
    /// `remembered` is what the data folder has seen, and `server` the identity of the one that answers.
    JournalHead(const Bookmark& reader, Position remembered, std::string server);

    /// Adds the query. The other functions may be called once the trip has run.
    void addTo(Trip& trip);

    /// With no changes yet.
    [[nodiscard]] Update update() const;

    /// Those that have been written to since the reader's copy.
    [[nodiscard]] const std::vector<std::string>& changedTables() const { return changedTables_; }

private:
    void read(std::span<const SqlValue> fields);
    [[nodiscard]] bool lacks(Position commit, std::int64_t storedStamp) const;
    [[nodiscard]] Continuity continuity() const;

    Bookmark reader_;
    Position remembered_;
    std::string server_;

    Position position_;
    std::int64_t prunedThrough_ = 0;
    Time now_;
    Lease lease_;
    bool leaderConnected_ = false;
    bool relayedWaiting_ = false;
    bool importing_ = false;
    bool samePlace_ = true;
    bool copyIsLost_ = false;
    bool wentBack_ = false;
    std::vector<std::string> changedTables_;
};

} // namespace headgate
