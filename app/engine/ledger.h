#pragma once

#include "models/ports/operations.h"

#include <span>

namespace headgate {

/// A process's bid to lead, with what it would announce.
struct LeadershipBid {
    Candidate candidate;
    std::shared_ptr<const Announce> offer; ///< Null for a process that stays, but will not lead.
};

/// A copy of the state, kept in step with the store. Every write goes through transact(), so that all
/// processes decide by the same rules on the same rows. One thread; any call may throw StoreError.
class Ledger {
public:
    using Listener =
        std::function<void(const std::shared_ptr<const Update>&)>; ///< Called once state() has the update.

    Ledger(Store& store, ZoneOffset zoneOffset, Listener listener = {});

    void refresh();

    /// Locks, catches up, applies the orders, leads if the bid wins, and commits. Returns a result per order.
    std::vector<Result<Receipt>> transact(std::span<const Order> orders, const LeadershipBid* bid = nullptr);
    Result<Receipt> execute(Command command, Actor actor);

    /// What the command would do, with nothing stored.
    Result<Receipt> preview(const Command& command, const Actor& actor);

    /// Lets another process lead at once, if this one does.
    void resign(const Candidate& candidate);

    /// Forgets everything, after a failure that leaves it unknown what the store has.
    void reset();

    [[nodiscard]] bool loaded() const { return sequence_.has_value(); }

    [[nodiscard]] const State& state() const { return state_; }

    [[nodiscard]] Time now() const { return now_; }

    /// Alerts are the leader's to review. With no leader they are anyone's, or nobody would hear of that.
    [[nodiscard]] bool alertsDue(bool leading) const;

    /// Whether relayed commands or a large change wait to be worked off. That is the leader's job or, with no
    /// leader, any writer's.
    [[nodiscard]] bool hasChores() const { return relayedWaiting_ || !state_.sweeps().empty(); }

    [[nodiscard]] bool ledBy(const Candidate& candidate) const;

private:
    void absorb(Update read);
    void lock();
    HistoryRows fetch(std::span<const Order> orders, std::span<const Relayed> relayed = {});
    std::vector<Result<Receipt>> decide(std::span<const Order> orders, const LeadershipBid* bid,
                                        std::vector<Relayed>& relayed);
    Result<Receipt> tryOut(const Command& command, const Actor& actor, const HistoryRows& history);
    bool sample(Draft& draft);
    void commit(Changes changes, const Lease& before, bool answered = false);

    Store& store_;
    ZoneOffset zoneOffset_;
    Listener listener_;
    State state_;
    std::optional<std::int64_t> sequence_;
    Time now_;
    bool relayedWaiting_ = false;
    std::size_t relayedSuspects_ =
        0; ///< To take one at a time, because one of them may fail its transaction.

    std::pair<std::int64_t, std::shared_ptr<const Announce>> announced_; ///< In which term, and what.
    Time reviewedAt_;
    Time sampledAt_;
    std::optional<std::int64_t> sampledSequence_;
};

} // namespace headgate
