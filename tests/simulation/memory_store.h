#pragma once

#include "models/ports/store.h"
#include "tests/checkers/random_operator.h"
#include "tests/checkers/safety.h"

namespace headgate {

/// Thrown where a process dies. Nothing in the engine catches it.
struct Crash {};

/// PostgreSQL as the engine relies on it, in memory, so that a run takes milliseconds and repeats exactly.
struct MemoryDatabase {
    struct Commit {
        std::int64_t stamp = 0;
        std::shared_ptr<const Changes> changes;
    };

    /// All that a backup or a replica has.
    struct Contents {
        SafetyChecker checker;
        std::vector<Commit> journal; ///< From the sequence after `prunedThrough` on.
        std::int64_t prunedThrough = 0;
        Lease lease;
        int server = 0; ///< The one on which its last writer left it.

        [[nodiscard]] Position position() const {
            return {prunedThrough + std::ssize(journal), journal.empty() ? 0 : journal.back().stamp};
        }

        [[nodiscard]] bool lacks(Position commit) const;
    };

    void beginEpoch();

    Dice& dice;
    Time now;
    Duration elapsed{}; ///< By the processes' own steady clocks, which do not jump.
    int faultPercent = 0;
    Contents contents;
    int server = 0;
    int restarts = 0; ///< Each breaks every connection.
    int epochs = 0;
    std::int64_t commits = 0;
    std::size_t failedGuards = 0;
    std::size_t switchOvers = 0;
};

class MemoryStore final : public Store {
public:
    /// `lastSeen` stands for the file in the process's data folder.
    MemoryStore(MemoryDatabase& database, std::string process, Position& lastSeen)
        : database_(database), process_(std::move(process)), lastSeen_(lastSeen) {}

    Identity identity() override { return {"memory", "test"}; }

    Update read(const Bookmark& reader) override;
    Update lock(const Bookmark& reader) override;
    HistoryRows fetch(const HistoryRequest& wanted) override;

    [[nodiscard]] Time estimatedNow() const override { return Time(database_.elapsed + clockOffset_); }

    bool othersHaveWritten() override;

    [[nodiscard]] bool isNear() const override { return false; }

    void writeAhead(const Decision& /*firstPart*/) override {
        throw Violation("a part was written ahead to a distant database");
    }

    std::optional<Committed> commit(const Decision& decision) override;

    void rollBack() override { locked_ = acceptsMove_ = false; }

    void beginEpoch(EpochCause cause) override;

    void acceptMove() override { acceptsMove_ = true; }

    std::vector<Relayed> takeRelayed() override { return {}; }

    void answer(std::int64_t /*relayed*/, const Result<Receipt>& /*result*/) override {}

    bool statusWanted() override { return false; }

    void publishStatus(const std::string& /*status*/, Time /*at*/) override {}

    void wait(Duration most) override;

    void wake() override {}

    void prune(Time /*now*/) override {}

private:
    template <class Failure>
    void mayFail();
    [[nodiscard]] bool guardHolds(const Decision& decision) const;
    void check(const Decision& decision, const Changes& changes);
    void noteAnswer();

    MemoryDatabase& database_;
    std::string process_;
    Position& lastSeen_;
    int restarts_ = database_.restarts;
    bool locked_ = false;
    bool acceptsMove_ = false;
    std::vector<Position> told_; ///< Every commit that this process has heard of, for judging it.
    Position position_;
    Lease lease_;
    Duration clockOffset_{};
};

} // namespace headgate
