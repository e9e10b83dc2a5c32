#include "app/engine/round.h"

namespace headgate {
namespace {

bool runsPass(const Command& command) {
    const auto* once = std::get_if<Once>(&command.kind());
    const auto* several = once ? &once->what : std::get_if<Together>(&command.kind());
    return several ? std::ranges::any_of(several->commands, runsPass)
                   : std::holds_alternative<RunPass>(command.kind());
}

} // namespace

Round::Round(std::span<const Order> orders, ZoneOffset zoneOffset) : zoneOffset_(zoneOffset) {
    work_.reserve(orders.size());
    for (const Order& order : orders) {
        work_.push_back({order.command, order.actor, order.dryRun});
    }
}

void Round::add(std::vector<Relayed> relayed) {
    relayed_ = std::move(relayed);
    for (const Relayed& order : relayed_) {
        if (order.command) {
            work_.push_back({*order.command, order.actor, order.dryRun, order.id});
        }
    }
}

void Round::fetchHistory(Store& store, const State& state) {
    HistoryRequest wanted;
    for (const Work& work : work_) {
        wanted.add(state, work.command);
    }
    history_ = wanted.empty() ? HistoryRows{} : store.fetch(wanted);
}

void Round::apply(Cycle& cycle, State& state, bool importing) {
    receipts_.clear();
    receipts_.reserve(work_.size());
    for (const Work& work : work_) {
        // Half an import could make a pool look larger than it is, and a pass would then destroy instances.
        receipts_.push_back(
            importing && runsPass(work.command)
                ? fail(Fault::Conflict, "An import is being applied. Run the pass once it has finished.")
                : applyOne(cycle, state, work));
    }
}

Result<Receipt> Round::applyOne(Cycle& cycle, State& state, const Work& work) const {
    if (work.dryRun) {
        Cycle trial(state, cycle.draft().now(), zoneOffset_);
        auto outcome = trial.apply(work.command, work.actor, history_);
        HEADGATE_TRY(outcome);
        trial.settle(Duties::follower());
        return trial.receiptFor(std::move(*outcome));
    }
    auto outcome = cycle.apply(work.command, work.actor, history_);
    HEADGATE_TRY(outcome);
    return Receipt{std::move(*outcome)};
}

std::vector<std::pair<std::int64_t, Result<Receipt>>> Round::conclude(const Cycle& cycle) {
    std::vector<std::pair<std::int64_t, Result<Receipt>>> answers;
    for (std::size_t i = 0; i < work_.size(); ++i) {
        Result<Receipt>& receipt = receipts_[i];
        if (receipt && !work_[i].dryRun) {
            cycle.addViewsTo(*receipt);
        }
        if (work_[i].relayed) {
            answers.emplace_back(*work_[i].relayed, std::move(receipt));
        }
    }
    receipts_.resize(work_.size() - answers.size());
    for (const Relayed& unreadable : relayed_) {
        if (!unreadable.command) {
            answers.emplace_back(unreadable.id, fail(unreadable.command.error()));
        }
    }
    return answers;
}

} // namespace headgate
