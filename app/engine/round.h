#pragma once

#include "models/ports/operations.h"

#include <span>

namespace headgate {

/// The commands of one cycle as one list: this process's own orders, and then those that others have relayed.
/// It may be applied more than once, as a decision is made again when its guard fails.
class Round {
public:
    /// The orders must outlive the round.
    Round(std::span<const Order> orders, ZoneOffset zoneOffset);

    void add(std::vector<Relayed> relayed);

    [[nodiscard]] const std::vector<Relayed>& relayed() const { return relayed_; }

    /// Reads the finished builds and other history that the commands refer to.
    void fetchHistory(Store& store, const State& state);

    /// Applies each command in turn. A dry run gets a cycle of its own, which is taken back. While a
    /// large import is under way, no pass may run.
    void apply(Cycle& cycle, State& state, bool importing);

    /// Turns the outcomes into receipts, once the cycle has settled. Returns those of the relayed commands.
    std::vector<std::pair<std::int64_t, Result<Receipt>>> conclude(const Cycle& cycle);

    /// The receipts of this process's own orders.
    std::vector<Result<Receipt>> takeReceipts() { return std::move(receipts_); }

private:
    struct Work {
        const Command& command;
        const Actor& actor;
        bool dryRun = false;
        std::optional<std::int64_t> relayed;
    };

    Result<Receipt> applyOne(Cycle& cycle, State& state, const Work& work) const;

    ZoneOffset zoneOffset_;
    std::vector<Relayed> relayed_;
    std::vector<Work> work_;
    HistoryRows history_;
    std::vector<Result<Receipt>> receipts_; ///< One for each piece of work.
};

} // namespace headgate
