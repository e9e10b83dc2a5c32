#pragma once

#include "app/store/database.h"
#include "models/ports/history.h"

#include <mutex>

namespace headgate {

/// For the query `builds_finished`.
Parameters parametersOf(const BuildQuery& query);

class PostgresHistory final : public History {
public:
    explicit PostgresHistory(Database database) : database_(std::move(database)) {}

    std::optional<Build> build(BuildId id) override;
    std::vector<Build> finishedBuilds(const BuildQuery& query) override;
    int countFinished(const BuildQuery& query) override;
    std::vector<Build> buildsDuring(Time from, Time to, int limit) override;
    std::vector<UsageRow> usage(Time from, Time to) override;
    std::vector<TimeShare> timeShares(Time from, Time to, Duration step,
                                      const std::map<SiteId, int>& groups) override;
    std::vector<LoadStep> load(Time from, Time to, Duration step) override;
    std::vector<SiteWaits> waits(Time from, Time to) override;
    std::vector<Alert> alerts(Time from, Time to) override;
    std::vector<Request> requests(BuildId build) override;
    Result<LogPiece> log(LogId log, std::int64_t offset, std::int64_t enough) override;
    std::vector<AuditEntry> audit(const AuditQuery& query) override;
    std::vector<PassRun> passRuns(bool idleToo, int limit) override;
    std::vector<Sample> samples(std::optional<SiteId> site, Time from, Duration step) override;
    std::vector<Delivery> deliveries(const DeliveryQuery& query) override;
    FailureHistory failures(Time since) override;
    CommitHistory ofCommit(const std::string& hash) override;
    HandoverHistory handover(Time now, Duration span) override;
    std::vector<TrendStep> trend(Time from, Time to, Duration step) override;
    std::string successfulLogBefore(const Build& build) override;
    std::vector<EventBatch> events(std::int64_t after) override;
    std::vector<PastRequest> pastRequests(Time since) override;
    std::map<SiteId, std::vector<Duration>> durations() override;
    RecentBySite recent(Time since) override;
    std::optional<SiteId> siteNamed(const std::string& name) override;
    std::vector<InstanceView> removedInstances() override;

private:
    void run(const std::string& sql, const Parameters& parameters, const RowReader& read);
    bool canReadLogs();

    template <class Row>
    std::vector<Row> select(const std::string& name, const Parameters& parameters);

    std::vector<Build> selectBuilds(const std::string& name, const Parameters& parameters);

    Database database_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Connection>> idle_; ///< At most one for each thread that has read at once.
};

} // namespace headgate
