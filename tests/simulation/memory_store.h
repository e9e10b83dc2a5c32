#pragma once

#include "models/ports/store.h"
#include "tests/checkers/random_operator.h"
#include "tests/checkers/safety.h"

namespace headgate {

/// Thrown where a process dies. Nothing in the engine catches it.
struct Crash {};

/// PostgreSQL as the engine relies on it, in memory, so that a run takes milliseconds and repeats exactly.
struct MemoryDatabase {
    Dice& dice;
    Time now;
    Duration elapsed{}; ///< By the processes' own steady clocks, which do not jump.
    int faultPercent = 0;
    SafetyChecker checker;
    std::vector<Changes> journal;
    Lease lease;
};

class MemoryStore final : public Store {
public:
    MemoryStore(MemoryDatabase& database, std::string process)
        : database_(database), process_(std::move(process)) {}

    Identity identity() override { return {"memory", "test"}; }

    Update read(std::optional<std::int64_t> after) override {
        mayFail<StoreError>();
        const std::vector<Changes>& journal = database_.journal;
        Update update{std::ssize(journal), !after, {}, database_.lease, false, database_.now};
        if (!after) {
            update.changes = database_.checker.record().snapshot();
            return update;
        }
        // As the real store does: each row once, as it is now.
        forEach(update.changes.batches, [&]<class Row>(Batch<Row>& batch) {
            Table<Row> rows;
            for (auto commit = journal.begin() + *after; commit != journal.end(); ++commit) {
                for (const Row& row : commit->of<Row>()) {
                    rows.insert_or_assign(row.id, row);
                }
            }
            std::ranges::transform(rows, std::back_inserter(batch.rows),
                                   [](const auto& entry) { return entry.second; });
        });
        return update;
    }

    Update lock(std::int64_t after) override { return read(after); }

    HistoryRows fetch(const HistoryRequest& wanted) override {
        mayFail<StoreError>();
        return database_.checker.record().fetch(wanted);
    }

    std::int64_t commit(const Changes& changes, const Lease& lease) override {
        mayFail<CommitUnknown>();
        const Lease before = std::exchange(database_.lease, lease);
        const std::size_t starts = database_.checker.starts();
        database_.checker.commit(changes, database_.now);
        const bool held = database_.now < before.expiresAt && before.expiresAt - database_.now <= 12s;
        if (lease.holder.process != before.holder.process && held &&
            lease.holder.rank <= before.holder.rank) {
            throw Violation("a lease was taken from a leader that still held it");
        }
        if (database_.checker.starts() > starts &&
            (lease.holder.process != process_ || lease.expiresAt <= database_.now)) {
            throw Violation("a process without the lease started a build");
        }
        if (!changes.empty()) {
            database_.journal.push_back(changes);
        }
        mayFail<CommitUnknown>();
        return std::ssize(database_.journal);
    }

    void writeAhead(Changes /*soFar*/) override {}

    void rollBack() override {}

    std::vector<Relayed> takeRelayed() override { return {}; }

    void answer(std::int64_t /*relayed*/, const Result<Receipt>& /*result*/) override {}

    bool statusWanted() override { return false; }

    void publishStatus(const std::string& /*status*/, Time /*at*/) override {}

    void wait(Duration /*most*/) override {}

    void wake() override {}

    void prune(Time /*now*/) override {}

private:
    template <class Failure>
    void mayFail() {
        if (!database_.dice.chance(database_.faultPercent)) {
            return;
        }
        if (database_.dice.chance(40)) {
            throw Crash{};
        }
        throw Failure("The connection was lost.");
    }

    MemoryDatabase& database_;
    std::string process_;
};

} // namespace headgate
