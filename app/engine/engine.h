#pragma once

#include "app/engine/dispatcher.h"
#include "app/engine/inbox.h"
#include "app/engine/ledger.h"

#include <condition_variable>
#include <thread>

namespace headgate {

/// Follows the journal, applies orders in batches and, while it holds the lease, schedules.
class Engine final : public Operations {
public:
    struct Parts {
        Store& store;
        Builders& builders;
        ZoneOffset zoneOffset;
        Candidate self;
        bool mayLead = true;
        std::vector<Observer*> observers;
        /// What the leader tells a front end that asks how things stand.
        std::function<std::string(const State&, Time)> describeStatus;
        std::uint64_t seed = std::random_device()();
    };

    explicit Engine(Parts parts);
    ~Engine() override;

    /// Runs step() on a thread of its own until the engine is stopped.
    void start();

    /// Stores what is still in hand and gives up the lease. Builds in progress carry on.
    void stop();

    /// One round of work. Returns how long the next may wait if nothing happens; none if the database failed.
    std::optional<Duration> step();

    void execute(Order order) override;
    void inspect(std::function<void(const State*, Time)> look) override;

private:
    void run(const std::stop_token& stop);
    void connect();
    std::vector<Result<Receipt>> exchange(const std::vector<Order>& batch);
    [[nodiscard]] bool hasOwnWork() const;

    void noteLeadership();
    void fail(std::vector<Order> batch, const std::string& why, bool maybeStored);
    void recover(std::vector<Order> batch, const std::exception& error);
    void answerLooks();
    void publish(const std::shared_ptr<const Update>& update) const;

    Parts parts_;
    Ledger ledger_;
    Dispatcher dispatcher_;
    Inbox inbox_;
    Identity identity_;
    bool leading_ = false;
    std::int64_t term_ = 0;
    std::string trouble_;
    std::size_t suspects_ = 0; ///< Orders to try one at a time, because one of them fails its transaction.
    Time prunedAt_;
    std::jthread thread_;
};

} // namespace headgate
