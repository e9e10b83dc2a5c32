#include "app/store/journal_head.h"

#include "app/store/codec.h"
#include "app/store/migrate.h"
#include "app/store/queries.h"

namespace headgate {

JournalHead::JournalHead(const Bookmark& reader, Position remembered, std::string server)
    : reader_(reader), remembered_(remembered), server_(std::move(server)) {}

void JournalHead::addTo(Trip& trip) {
    const auto loaded = reader_.loaded ? std::optional(reader_.loaded->sequence) : std::nullopt;
    trip.add(query("head_read"), with(loaded, reader_.seen.sequence, remembered_.sequence, server_),
             [this](auto fields) { read(fields); });
}

void JournalHead::read(std::span<const SqlValue> fields) {
    int version = 0;
    Candidate& holder = lease_.holder;
    decodeRow(fields, version, position_.sequence, prunedThrough_, now_, lease_.term, holder.process,
              holder.host, holder.node, holder.rank, lease_.expiresAt, leaderConnected_, relayedWaiting_,
              importing_, samePlace_, changedTables_);
    checkSchemaVersion(version);
    const std::vector<std::int64_t> stamps = decodeNumbers(*fields.back());
    position_.stamp = stamps.at(0);
    copyIsLost_ = reader_.loaded && lacks(*reader_.loaded, stamps.at(1));
    wentBack_ = lacks(reader_.seen, stamps.at(2)) || lacks(remembered_, stamps.at(3));
}

bool JournalHead::lacks(Position commit, std::int64_t storedStamp) const {
    return commit.sequence > position_.sequence ||
           (commit.sequence > prunedThrough_ && !commit.matches({commit.sequence, storedStamp}));
}

Continuity JournalHead::continuity() const {
    if (wentBack_) {
        return Continuity::WentBack;
    }
    if (samePlace_) {
        return Continuity::Unbroken;
    }
    // A leader that resigned left no expiry, and one from long ago was not leading when the database moved.
    return now_ - lease_.expiresAt < 1h ? Continuity::MovedUnderLeader : Continuity::Moved;
}

Update JournalHead::update() const {
    Update update{.position = position_,
                  .snapshot = !reader_.loaded || copyIsLost_ || reader_.loaded->sequence < prunedThrough_,
                  .lease = lease_,
                  .relayedWaiting = relayedWaiting_,
                  .now = now_,
                  .continuity = continuity(),
                  .importing = importing_};
    // On another server, the leader's process number may belong to anyone.
    if (!leaderConnected_ || !samePlace_) {
        update.lease.expiresAt = {};
    }
    return update;
}

} // namespace headgate
