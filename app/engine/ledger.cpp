#include "app/engine/ledger.h"

#include "models/core/insight/alerts.h"
#include "models/core/insight/sampling.h"

namespace headgate {

namespace {

bool haveManyEnded(const Draft& draft) {
    constexpr int many = 20;
    return std::ranges::count_if(draft.written<Build>(),
                                 [&](BuildId id) { return !draft.state().at(id).live(); }) >= many;
}

} // namespace

Ledger::Ledger(Store& store, ZoneOffset zoneOffset, Listener listener)
    : store_(store), zoneOffset_(zoneOffset), listener_(std::move(listener)) {}

void Ledger::refresh() {
    absorb(store_.read(sequence_));
}

void Ledger::reset() {
    sequence_.reset();
    announced_ = {};
}

bool Ledger::ledBy(const Candidate& candidate) const {
    return loaded() && state_.lease.alive(now_) && state_.lease.holder.process == candidate.process;
}

bool Ledger::alertsDue(bool leading) const {
    return (leading || !state_.lease.alive(now_)) && std::chrono::abs(now_ - reviewedAt_) >= alertPeriod;
}

void Ledger::absorb(Update read) {
    const auto update = std::make_shared<const Update>(std::move(read));

    if (update->snapshot) {
        state_ = {};
    }
    state_.apply(update->changes);
    state_.lease = update->lease;
    sequence_ = update->sequence;
    now_ = update->now;
    relayedWaiting_ = update->relayedWaiting;
    if (listener_) {
        listener_(update);
    }
}

void Ledger::lock() {
    if (!loaded()) {
        refresh(); // The long first read is better done without the lock.
    }
    absorb(store_.lock(*sequence_));
}

HistoryRows Ledger::fetch(std::span<const Order> orders, std::span<const Relayed> relayed) {
    HistoryRequest wanted;
    for (const Relayed& order : relayed) {
        if (order.command) {
            wanted.add(state_, *order.command);
        }
    }
    for (const Order& order : orders) {
        wanted.add(state_, order.command);
    }
    return wanted.empty() ? HistoryRows{} : store_.fetch(wanted);
}

std::vector<Result<Receipt>> Ledger::transact(std::span<const Order> orders, const LeadershipBid* bid) {
    std::vector<Relayed> relayed;
    try {
        return decide(orders, bid, relayed);
    } catch (const StoreRefusal& refusal) {
        reset();
        // Unanswered, the command that caused it would fail every later transaction too.
        if (relayed.size() == 1 && orders.empty()) {
            store_.answer(relayed.front().id,
                          fail(Fault::Unavailable, "{} Nothing changed.", refusal.what()));
        }
        relayedSuspects_ = std::max(relayedSuspects_, relayed.size());
        throw;
    } catch (const StoreError&) {
        reset();
        throw;
    } catch (const std::exception&) {
        reset();
        store_.rollBack();
        throw;
    }
}

std::vector<Result<Receipt>> Ledger::decide(std::span<const Order> orders, const LeadershipBid* bid,
                                            std::vector<Relayed>& relayed) {
    lock();
    const Lease before = state_.lease;
    // The lease is judged under the lock, so a leader that slept through its term starts nothing.
    const auto won = bid && bid->offer ? before.claimedBy(bid->candidate, now_) : std::nullopt;
    state_.lease = won.value_or(before);
    const bool chores = won || !before.alive(now_);
    const bool tookRelayed = chores && relayedWaiting_;
    if (tookRelayed) {
        relayed = store_.takeRelayed();
    }
    // Half an import could make a pool look larger than it is, and a pass would then destroy instances.
    const bool importing = std::ranges::any_of(relayed, &Relayed::slice);
    if (relayedSuspects_ > 0 && !relayed.empty()) {
        --relayedSuspects_;
        relayed.resize(1);
    }
    const auto applyInTurn = [&](Cycle& cycle, const Command& command, const Actor& actor,
                                 const HistoryRows& past) -> Result<Outcome> {
        if (importing && std::holds_alternative<RunPass>(command.kind())) {
            return fail(Fault::Conflict, "An import is being applied. Run the pass once it has finished.");
        }
        return cycle.apply(command, actor, past);
    };
    const HistoryRows history = fetch(orders, relayed);

    Cycle cycle(state_, now_, zoneOffset_);
    if (won && announced_ != std::pair(won->term, bid->offer)) {
        (void)cycle.apply(*bid->offer, Actor::scheduler());
        announced_ = {won->term, bid->offer};
    }
    std::vector<Result<Outcome>> outcomes;
    outcomes.reserve(orders.size() + relayed.size());
    std::map<std::size_t, Result<Receipt>> dryRuns;
    for (const Order& order : orders) {
        if (order.dryRun) {
            dryRuns.emplace(outcomes.size(), tryOut(order.command, order.actor, history));
        }
        outcomes.push_back(order.dryRun ? Outcome{}
                                        : applyInTurn(cycle, order.command, order.actor, history));
    }
    std::vector<std::int64_t> toAnswer;
    for (const Relayed& order : relayed) {
        if (!order.command) {
            store_.answer(order.id, fail(order.command.error()));
        } else if (order.dryRun) {
            store_.answer(order.id, tryOut(*order.command, order.actor, history));
        } else {
            outcomes.push_back(applyInTurn(cycle, *order.command, order.actor, history));
            toAnswer.push_back(order.id);
        }
    }

    // With many builds ending at once, the database stores those while the next ones are chosen. Not beside
    // a relayed command: its audit entries name its asker only if they are written after its answer.
    if (won && toAnswer.empty() && haveManyEnded(cycle.draft())) {
        store_.writeAhead(cycle.draft().soFar());
    }
    Duties duties = won ? Duties::leader() : Duties::follower();
    duties.sweeps = chores;
    duties.statuses = true;
    duties.passes = duties.passes && !importing;
    duties.alerts = bid && alertsDue(won.has_value());
    reviewedAt_ = duties.alerts ? now_ : reviewedAt_;
    cycle.settle(duties);
    const bool sampled = won && sample(cycle.draft());

    std::vector<Result<Receipt>> receipts;
    receipts.reserve(outcomes.size());
    for (Result<Outcome>& outcome : outcomes) {
        receipts.push_back(outcome ? Result<Receipt>(cycle.receiptFor(std::move(*outcome)))
                                   : fail(outcome.error()));
    }
    for (std::size_t i = 0; i < toAnswer.size(); ++i) {
        store_.answer(toAnswer[i], receipts[orders.size() + i]);
    }
    receipts.resize(orders.size());
    for (auto& [index, receipt] : dryRuns) {
        receipts[index] = std::move(receipt);
    }
    commit(cycle.keep(), before, tookRelayed);
    sampledSequence_ = sampled ? sequence_ : sampledSequence_;
    return receipts;
}

bool Ledger::sample(Draft& draft) {
    if (std::chrono::abs(now_ - sampledAt_) <
        (sequence_ == sampledSequence_ && draft.written<Build>().empty() ? 1min : samplePeriod)) {
        return false;
    }
    takeSamples(draft);
    sampledAt_ = now_;
    return true;
}

void Ledger::commit(Changes changes, const Lease& before, bool answered) {
    if (changes.empty() && state_.lease == before && !answered) {
        store_.rollBack();
        return;
    }
    sequence_ = store_.commit(changes, state_.lease);
    if (listener_) {
        forEach(changes.batches, [](auto& batch) { batch.replaced.clear(); });
        listener_(std::make_shared<const Update>(Update{
            .sequence = *sequence_, .changes = std::move(changes), .lease = state_.lease, .now = now_}));
    }
}

Result<Receipt> Ledger::execute(Command command, Actor actor) {
    const Order order{std::move(command), std::move(actor)};
    return transact({&order, 1}).front();
}

Result<Receipt> Ledger::preview(const Command& command, const Actor& actor) {
    refresh();
    const Order order{command, actor};
    return tryOut(command, actor, fetch({&order, 1}));
}

Result<Receipt> Ledger::tryOut(const Command& command, const Actor& actor, const HistoryRows& history) {
    Cycle cycle(state_, now_, zoneOffset_);
    auto outcome = cycle.apply(command, actor, history);
    HEADGATE_TRY(outcome);
    cycle.settle(Duties::follower());
    return cycle.receiptFor(std::move(*outcome));
}

void Ledger::resign(const Candidate& candidate) {
    lock();
    const Lease before = state_.lease;
    if (ledBy(candidate)) {
        state_.lease.expiresAt = now_;
    }
    commit({}, before);
}

} // namespace headgate
