#include "tests/simulation/memory_store.h"

namespace headgate {

bool MemoryDatabase::Contents::lacks(Position commit) const {
    return commit.sequence > position().sequence ||
           (commit.sequence > prunedThrough &&
            journal.at(static_cast<std::size_t>(commit.sequence - prunedThrough - 1)).stamp != commit.stamp);
}

void MemoryDatabase::beginEpoch() {
    contents.prunedThrough = ++epochs * std::int64_t{1'000'000};
    contents.checker.restore({contents.prunedThrough}, now);
    contents.journal.clear();
    contents.lease.expiresAt = {};
    contents.server = server;
}

template <class Failure>
void MemoryStore::mayFail() {
    const bool broken = std::exchange(restarts_, database_.restarts) != database_.restarts;
    if (!broken && !database_.dice.chance(database_.faultPercent)) {
        return;
    }
    rollBack();
    if (!broken && database_.dice.chance(40)) {
        throw Crash{};
    }
    throw Failure("The connection was lost.");
}

void MemoryStore::noteAnswer() {
    position_ = database_.contents.position();
    clockOffset_ = database_.now.time_since_epoch() - database_.elapsed;
    if (told_.empty() || !told_.back().matches(position_)) {
        told_.push_back(position_);
    }
    if (!database_.contents.lacks(lastSeen_)) {
        lastSeen_ = position_;
    }
}

Update MemoryStore::read(const Bookmark& reader) {
    mayFail<StoreError>();
    const MemoryDatabase::Contents& stored = database_.contents;
    Update update{.position = stored.position(),
                  .snapshot = !reader.loaded || stored.lacks(*reader.loaded) ||
                              reader.loaded->sequence < stored.prunedThrough,
                  .lease = stored.lease,
                  .now = database_.now};
    if (stored.server != database_.server) {
        update.continuity =
            stored.lease.expiresAt == Time() ? Continuity::Moved : Continuity::MovedUnderLeader;
        update.lease.expiresAt = {};
    }
    if (stored.lacks(reader.seen) || stored.lacks(lastSeen_)) {
        update.continuity = Continuity::WentBack;
    }
    lease_ = update.lease;
    noteAnswer();
    if (update.snapshot) {
        update.changes = stored.checker.record().snapshot();
        return update;
    }
    // As the real store does: each row once, as it is now.
    const auto unread =
        std::span(stored.journal)
            .subspan(static_cast<std::size_t>(reader.loaded->sequence - stored.prunedThrough));
    forEach(update.changes.batches, [&]<class Row>(Batch<Row>& batch) {
        Table<Row> rows;
        for (const MemoryDatabase::Commit& commit : unread) {
            for (const Row& row : commit.changes->of<Row>()) {
                rows.insert_or_assign(row.id, row);
            }
        }
        std::ranges::transform(rows, std::back_inserter(batch.rows),
                               [](const auto& entry) { return entry.second; });
    });
    return update;
}

Update MemoryStore::lock(const Bookmark& reader) {
    Update update = read(reader);
    locked_ = true;
    return update;
}

HistoryRows MemoryStore::fetch(const HistoryRequest& wanted) {
    mayFail<StoreError>();
    return database_.contents.checker.record().fetch(wanted);
}

// Half of the notifications come too late, so that guards fail.
bool MemoryStore::othersHaveWritten() {
    return !position_.matches(database_.contents.position()) && database_.dice.chance(50);
}

bool MemoryStore::guardHolds(const Decision& decision) const {
    const MemoryDatabase::Contents& stored = database_.contents;
    return position_.sequence == stored.position().sequence && stored.lease.term == lease_.term &&
           stored.lease.holder.process == process_ && database_.now < stored.lease.expiresAt &&
           decision.at <= database_.now && database_.now <= decision.at + decisionLifetime;
}

void MemoryStore::check(const Decision& decision, const Changes& changes) {
    MemoryDatabase::Contents& stored = database_.contents;
    if (std::ranges::any_of(told_, [&](Position commit) { return stored.lacks(commit); })) {
        throw Violation("a process wrote to a database that it knew to have lost commits");
    }
    if (stored.server != database_.server && (!acceptsMove_ || stored.lease.holder.process != process_)) {
        throw Violation("a process wrote to a database that had moved, and had not led it");
    }
    const Lease& lease = decision.lease;
    const bool held = database_.now < stored.lease.expiresAt && stored.lease.expiresAt - database_.now <= 12s;
    if (lease.holder.process != stored.lease.holder.process && held &&
        lease.holder.rank <= stored.lease.holder.rank) {
        throw Violation("a lease was taken from a leader that still held it");
    }
    const std::size_t starts = stored.checker.starts();
    stored.checker.commit(changes, decision.at);
    if (stored.checker.starts() > starts &&
        (lease.holder.process != process_ || lease.expiresAt <= database_.now)) {
        throw Violation("a process without the lease started a build");
    }
}

std::optional<Committed> MemoryStore::commit(const Decision& decision) {
    mayFail<CommitUnknown>();
    if (!locked_ && !guardHolds(decision)) {
        ++database_.failedGuards;
        return std::nullopt;
    }
    const auto changes = std::make_shared<Changes>();
    forEach(changes->batches, [&]<class Row>(Batch<Row>& batch) {
        for (const Edit<Row>& edit : std::get<EditList<Row>>(decision.edits)) {
            batch.rows.push_back(*edit.after);
        }
    });
    check(decision, *changes);
    MemoryDatabase::Contents& stored = database_.contents;
    stored.lease = lease_ = decision.lease;
    stored.server = database_.server;
    database_.switchOvers += acceptsMove_ ? 1 : 0;
    if (!changes->empty()) {
        stored.journal.push_back({++database_.commits, changes});
    }
    rollBack();
    mayFail<CommitUnknown>();
    noteAnswer();
    return Committed{position_, database_.now};
}

void MemoryStore::beginEpoch(EpochCause /*cause*/) {
    mayFail<StoreError>();
    database_.beginEpoch();
    rollBack();
}

void MemoryStore::wait(Duration most) {
    database_.now += most;
    database_.elapsed += most;
}

} // namespace headgate
