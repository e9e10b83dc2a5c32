#include "app/engine/ledger.h"

#include "models/core/insight/alerts.h"
#include "models/core/insight/sampling.h"

namespace headgate {

namespace {

/// How long others leave it to the last leader to vouch for a database that has moved.
constexpr Duration leaderReturnsWithin = 10s;

bool haveManyEnded(const Draft& draft) {
    constexpr int many = 20;
    return std::ranges::count_if(draft.written<Build>(),
                                 [&](BuildId id) { return !draft.state().at(id).live(); }) >= many;
}

std::int64_t tenDigitsFrom(std::mt19937_64& random) {
    return std::uniform_int_distribution<std::int64_t>(1'000'000'000, 9'999'999'999)(random);
}

} // namespace

Ledger::Ledger(Store& store, ZoneOffset zoneOffset, Listener listener, std::uint64_t seed)
    : store_(store), zoneOffset_(zoneOffset), listener_(std::move(listener)), random_(seed) {}

void Ledger::refresh() {
    absorb(store_.read(bookmark_));
}

void Ledger::reset() {
    forget(store_.estimatedNow());
}

void Ledger::forget(Time failedAt) {
    if (loaded() && tenure_ && !tenure_->alive(failedAt)) {
        tenure_.reset();
    }
    bookmark_.loaded.reset();
    announced_ = {};
}

bool Ledger::ledBy(const Candidate& candidate) const {
    return loaded() && state_.lease.alive(now_) && state_.lease.holder.process == candidate.process;
}

bool Ledger::alertsDue(bool leading) const {
    return (leading || !state_.lease.alive(decidedAt_)) &&
           std::chrono::abs(decidedAt_ - reviewedAt_) >= alertPeriod;
}

void Ledger::absorb(Update read) {
    const auto update = std::make_shared<const Update>(std::move(read));

    if (update->snapshot) {
        state_ = {};
    }
    state_.apply(update->changes);
    state_.lease = update->lease;
    now_ = decidedAt_ = update->now;
    relayedWaiting_ = update->relayedWaiting;
    importing_ = update->importing;
    continuity_ = update->continuity;
    // A commit that has gone missing is the evidence, so it is remembered until an epoch has begun.
    bookmark_ = {update->position, continuity_ == Continuity::WentBack ? bookmark_.seen : update->position};
    if (tenure_ && !inDoubt() && !ledBy(tenure_->holder)) {
        tenure_.reset();
    }
    if (listener_) {
        listener_(update);
    }
}

bool Ledger::ledUntilTheMove() const {
    return tenure_ && state_.lease.term == tenure_->term && state_.lease.holder == tenure_->holder;
}

/// Takes the lock on a database that can be trusted, or has been put on hold. Returns whether this process
/// has just vouched for a move.
bool Ledger::lock() {
    if (!loaded()) {
        refresh(); // The long first read is better done without the lock.
    }
    for (std::optional<Time> waitingSince;;) {
        absorb(store_.lock(bookmark_));
        if (!inDoubt()) {
            return false;
        }
        if (continuity_ != Continuity::WentBack && ledUntilTheMove()) {
            store_.acceptMove();
            return true;
        }
        waitingSince = waitingSince.value_or(now_);
        if (continuity_ == Continuity::MovedUnderLeader &&
            std::chrono::abs(now_ - *waitingSince) < leaderReturnsWithin) {
            store_.rollBack();
            store_.wait(500ms);
        } else {
            store_.beginEpoch(continuity_ == Continuity::WentBack ? EpochCause::WentBack : EpochCause::Moved);
            refresh();
        }
    }
}

std::vector<Result<Receipt>> Ledger::transact(std::span<const Order> orders, const LeadershipBid* bid) {
    const Time began = store_.estimatedNow();
    Round round(orders, zoneOffset_);
    try {
        if (!mayDecideUnlocked(bid, began) || !decideUnlocked(round, *bid)) {
            decideLocked(round, bid);
        }
        return round.takeReceipts();
    } catch (const StoreRefusal& refusal) {
        forget(began);
        // Unanswered, the command that caused it would fail every later transaction too.
        if (round.relayed().size() == 1 && orders.empty()) {
            store_.answer(round.relayed().front().id,
                          fail(Fault::Unavailable, "{} Nothing changed.", refusal.what()));
        }
        relayedSuspects_ = std::max(relayedSuspects_, round.relayed().size());
        throw;
    } catch (const StoreError&) {
        forget(began);
        throw;
    } catch (const std::exception&) {
        forget(began);
        store_.rollBack();
        throw;
    }
}

bool Ledger::mayDecideUnlocked(const LeadershipBid* bid, Time at) {
    return bid && bid->offer && ledBy(bid->candidate) && state_.lease.alive(at) && !inDoubt() &&
           !relayedWaiting_ && !store_.othersHaveWritten();
}

/// A leader has the latest state unless another process has written, so it decides first and leaves the
/// checking to the commit. Returns whether the decision stands. If not, the next one is made under the lock,
/// so other writers cannot starve the leader.
bool Ledger::decideUnlocked(Round& round, const LeadershipBid& bid) {
    round.fetchHistory(store_, state_);
    const Time at = decidedAt_ = store_.estimatedNow();
    if (!state_.lease.alive(at)) {
        return false;
    }
    if (const Ending ending = decide(round, &bid, false); ending != Ending::NothingToStore) {
        return ending == Ending::Stored;
    }
    // A refusal, or a cycle with nothing to do, is only right if the state was the latest.
    const Position decidedOn = *bookmark_.loaded;
    refresh();
    decidedAt_ = at;
    return decidedOn.matches(*bookmark_.loaded) && ledBy(bid.candidate) && !inDoubt();
}

void Ledger::decideLocked(Round& round, const LeadershipBid* bid) {
    const bool switchedOver = lock();
    const bool mayLead = bid && bid->offer && state_.lease.claimedBy(bid->candidate, now_);
    const bool tookRelayed = (mayLead || !state_.lease.alive(now_)) && takeRelayed(round);
    round.fetchHistory(store_, state_);
    if (decide(round, bid, switchedOver) != Ending::NothingToStore) {
        return;
    }
    if (tookRelayed) { // Those whose askers had gone were deleted.
        noteCommit(store_.commit({.lease = state_.lease, .at = now_}).value(), {});
    } else {
        store_.rollBack();
    }
}

bool Ledger::takeRelayed(Round& round) {
    if (!relayedWaiting_) {
        return false;
    }
    std::vector<Relayed> relayed = store_.takeRelayed();
    importing_ = importing_ || std::ranges::any_of(relayed, &Relayed::slice);
    if (relayedSuspects_ > 0 && !relayed.empty()) {
        --relayedSuspects_;
        relayed.resize(1);
    }
    round.add(std::move(relayed));
    return true;
}

/// One cycle for the moment decidedAt_. Unless it is stored, the state is left as it was.
Ledger::Ending Ledger::decide(Round& round, const LeadershipBid* bid, bool switchedOver) {
    const Lease before = state_.lease;
    const auto won = bid && bid->offer ? before.claimedBy(bid->candidate, decidedAt_) : std::nullopt;
    state_.lease = won.value_or(before);

    Cycle cycle(state_, decidedAt_, zoneOffset_);
    Draft& draft = cycle.draft();
    draft.salt = tenDigitsFrom(random_);
    if (switchedOver) {
        cycle.noteSwitchOver();
    }
    if (won && announced_ != std::pair(won->term, bid->offer)) {
        (void)cycle.apply(*bid->offer, Actor::scheduler());
    }
    round.apply(cycle, state_, importing_);

    // With many builds ending at once, the database stores those while the next ones are chosen. Not beside
    // a relayed command: its audit entries name its asker only if they are written after its answer.
    std::optional<Draft::Mark> writtenAhead;
    if (won && store_.isNear() && round.relayed().empty() && haveManyEnded(draft)) {
        store_.writeAhead({draft.edits(), state_.lease, decidedAt_});
        writtenAhead = draft.mark();
    }

    const Duties duties = dutiesFor(won.has_value(), bid != nullptr);
    cycle.settle(duties);
    const bool sampled = won && sampleDue(draft);
    if (sampled) {
        takeSamples(draft);
    }

    const Decision decision{writtenAhead ? draft.editsSince(*writtenAhead) : draft.edits(), state_.lease,
                            decidedAt_, round.conclude(cycle)};
    const bool toStore =
        writtenAhead || hasAny(decision.edits) || !decision.answers.empty() || state_.lease != before;
    const std::optional<Committed> committed = toStore ? store_.commit(decision) : std::nullopt;
    if (toStore && !committed) {
        state_.lease = before;
        return Ending::GuardFailed;
    }

    tenure_ = won;
    announced_ = won ? std::pair(won->term, bid->offer) : announced_;
    reviewedAt_ = duties.alerts ? decidedAt_ : reviewedAt_;
    if (committed) {
        noteCommit(*committed, cycle.keep());
    }
    if (sampled) {
        sampledAt_ = decidedAt_;
        sampledSequence_ = bookmark_.loaded->sequence;
    }
    return committed ? Ending::Stored : Ending::NothingToStore;
}

Duties Ledger::dutiesFor(bool leading, bool bidding) const {
    Duties duties = leading ? Duties::leader() : Duties::follower();
    duties.sweeps = leading || !state_.lease.alive(decidedAt_);
    duties.statuses = true;
    duties.passes = duties.passes && !importing_;
    duties.alerts = bidding && alertsDue(leading);
    return duties;
}

bool Ledger::sampleDue(const Draft& draft) const {
    const auto since = std::chrono::abs(decidedAt_ - sampledAt_);
    return since >= samplePeriod && (since >= 1min || bookmark_.loaded->sequence != sampledSequence_ ||
                                     !draft.written<Build>().empty());
}

void Ledger::noteCommit(const Committed& committed, Changes changes) {
    bookmark_ = {committed.position, committed.position};
    continuity_ = Continuity::Unbroken;
    now_ = committed.now;
    relayedWaiting_ = committed.relayedWaiting;
    importing_ = importing_ && relayedWaiting_;
    if (listener_) {
        listener_(std::make_shared<const Update>(Update{.position = committed.position,
                                                        .changes = std::move(changes),
                                                        .lease = state_.lease,
                                                        .now = now_}));
    }
}

Result<Receipt> Ledger::execute(Command command, Actor actor) {
    const Order order{std::move(command), std::move(actor)};
    return transact({&order, 1}).front();
}

Result<Receipt> Ledger::preview(const Command& command, const Actor& actor) {
    refresh();
    const Order order{.command = command, .actor = actor, .dryRun = true};
    Round round({&order, 1}, zoneOffset_);
    round.fetchHistory(store_, state_);
    Cycle cycle(state_, now_, zoneOffset_);
    round.apply(cycle, state_, importing_);
    return round.takeReceipts().front();
}

void Ledger::resign(const Candidate& candidate) {
    absorb(store_.lock(bookmark_));
    tenure_.reset();
    if (!ledBy(candidate) || inDoubt()) {
        store_.rollBack();
        return;
    }
    state_.lease.expiresAt = {};
    noteCommit(store_.commit({.lease = state_.lease, .at = now_}).value(), {});
}

} // namespace headgate
