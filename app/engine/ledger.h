#pragma once

#include "app/engine/round.h"

#include <random>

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
    /// Called once state() has the update.
    using Listener = std::function<void(const std::shared_ptr<const Update>&)>;

    /// `seed` starts the random numbers that hand-off keys and instances' names are made with.
    Ledger(Store& store, ZoneOffset zoneOffset, Listener listener = {},
           std::uint64_t seed = std::random_device()());

    void refresh();

    /// Applies the orders to the latest state, leads if the bid wins, and commits. Returns a result per
    /// order.
    std::vector<Result<Receipt>> transact(std::span<const Order> orders, const LeadershipBid* bid = nullptr);
    Result<Receipt> execute(Command command, Actor actor);

    /// What the command would do, with nothing stored.
    Result<Receipt> preview(const Command& command, const Actor& actor);

    /// Lets another process lead at once, if this one does.
    void resign(const Candidate& candidate);

    /// Forgets the state, after a failure that leaves it unknown what the store has.
    void reset();

    [[nodiscard]] bool loaded() const { return bookmark_.loaded.has_value(); }

    [[nodiscard]] const State& state() const { return state_; }

    /// The database's clock, as of its last answer.
    [[nodiscard]] Time now() const { return now_; }

    /// The moment up to which the rules have seen time pass. For a leader it is a little before now().
    [[nodiscard]] Time decidedAt() const { return decidedAt_; }

    /// Alerts are the leader's to review. With no leader they are anyone's, or nobody would hear of that.
    [[nodiscard]] bool alertsDue(bool leading) const;

    /// Whether relayed commands or a large change wait to be worked off. That is the leader's job or, with no
    /// leader, any writer's.
    [[nodiscard]] bool hasChores() const { return relayedWaiting_ || !state_.sweeps().empty(); }

    /// Whether the database may have gone back in time. The next transact() deals with that first.
    [[nodiscard]] bool inDoubt() const { return continuity_ != Continuity::Unbroken; }

    [[nodiscard]] bool ledBy(const Candidate& candidate) const;

private:
    void absorb(Update read);
    void forget(Time failedAt);
    bool lock();
    [[nodiscard]] bool ledUntilTheMove() const;
    [[nodiscard]] bool mayDecideUnlocked(const LeadershipBid* bid, Time at);
    bool decideUnlocked(Round& round, const LeadershipBid& bid);
    void decideLocked(Round& round, const LeadershipBid* bid);

    enum class Ending { Stored, NothingToStore, GuardFailed };
    Ending decide(Round& round, const LeadershipBid* bid, bool switchedOver);
    bool takeRelayed(Round& round);
    [[nodiscard]] Duties dutiesFor(bool leading, bool bidding) const;
    [[nodiscard]] bool sampleDue(const Draft& draft) const;
    void noteCommit(const Committed& committed, Changes changes);

    Store& store_;
    ZoneOffset zoneOffset_;
    Listener listener_;
    std::mt19937_64 random_;
    State state_;
    Bookmark bookmark_;
    Continuity continuity_ = Continuity::Unbroken;
    /// The lease that this process has held with no break that another could have led in.
    std::optional<Lease> tenure_;
    Time now_;
    Time decidedAt_;
    bool relayedWaiting_ = false;
    bool importing_ = false;
    /// How many relayed commands to take one at a time, because one of them may fail its transaction.
    std::size_t relayedSuspects_ = 0;

    std::pair<std::int64_t, std::shared_ptr<const Announce>> announced_; ///< In which term, and what.
    Time reviewedAt_;
    Time sampledAt_;
    std::optional<std::int64_t> sampledSequence_;
};

} // namespace headgate
