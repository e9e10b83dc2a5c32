#pragma once

#include "app/posix/descriptor.h"
#include "app/store/database.h"
#include "models/ports/store.h"

namespace headgate {

class PostgresStore final : public Store {
public:
    explicit PostgresStore(Database database);

    Identity identity() override;
    Update read(std::optional<std::int64_t> after) override;
    Update lock(std::int64_t after) override;
    HistoryRows fetch(const HistoryRequest& wanted) override;
    void writeAhead(Changes soFar) override;
    std::int64_t commit(const Changes& changes, const Lease& lease) override;
    void rollBack() override;
    std::vector<Relayed> takeRelayed() override;
    void answer(std::int64_t relayed, const Result<Receipt>& result) override;
    bool statusWanted() override;
    void publishStatus(const std::string& status, Time at) override;
    void wait(Duration most) override;
    void wake() override;
    void prune(Time now) override;

    /// A snapshot without the deploys that wait, for reading or checking what does not depend on them.
    Update readWithoutBacklog();

private:
    /// Begins a transaction with `begin`, and reads within it.
    Update catchUp(const std::string& begin, std::optional<std::int64_t> after, bool backlogToo = true);

    Link link_;
    Changes writtenAhead_; ///< In the open transaction.
    Descriptor wakeUp_;
    std::int64_t sequence_ = 0; ///< As last read.
    Lease lease_;               ///< As last read.
};

} // namespace headgate
