#pragma once

#include "app/store/database.h"
#include "app/store/excerpt.h"
#include "app/store/last_seen.h"

namespace headgate {

class PostgresStore final : public Store {
public:
    explicit PostgresStore(Database database);

    Identity identity() override;
    Update read(const Bookmark& reader) override;
    Update lock(const Bookmark& reader) override;
    HistoryRows fetch(const HistoryRequest& wanted) override;
    [[nodiscard]] Time estimatedNow() const override;
    bool othersHaveWritten() override;
    std::vector<Relayed> takeRelayed() override;
    void answer(std::int64_t relayed, const Result<Receipt>& result) override;
    [[nodiscard]] bool isNear() const override;
    void writeAhead(const Decision& firstPart) override;
    std::optional<Committed> commit(const Decision& decision) override;
    void rollBack() override;
    void beginEpoch(EpochCause cause) override;
    void acceptMove() override;
    bool statusWanted() override;
    void publishStatus(const std::string& status, Time at) override;
    void wait(Duration most) override;
    void wake() override;
    void prune(Time now) override;

    /// A snapshot of some of the live rows, for reading or checking what depends on no others.
    Update readExcerpt(const Excerpt& excerpt);

private:
    /// What has been sent of the open transaction.
    struct Transaction {
        bool open = false; ///< It has the lock, or the guard that takes it is on its way.
        std::map<std::string_view, std::string> written; ///< By table: the ids, each after a comma.
    };

    void openSession(Connection& connection);
    Update readWithoutLock(const Bookmark& reader, const Excerpt& excerpt);
    Update noted(Update update, const Bookmark& reader);
    void noteAnswer(Position position, Time now);
    bool takeNotifications(Connection& connection);
    void addDecision(Trip& trip, const Decision& decision);

    Link link_;
    Descriptor wakeUp_;
    std::string server_; ///< The identity of the one that the connection leads to.
    std::chrono::nanoseconds roundTrip_{};
    bool canReadLogs_ = false;
    LastSeen lastSeen_;
    Position remembered_; ///< The latest commit that the data folder is known to have seen.
    std::int64_t highestSeen_ = 0;
    Transaction transaction_;
    bool othersHaveWritten_ = false;

    // As of the database's last answer.
    Position position_;
    Lease lease_;
    std::chrono::nanoseconds clockOffset_{}; ///< From this machine's time since boot to the database's clock.
};

} // namespace headgate
