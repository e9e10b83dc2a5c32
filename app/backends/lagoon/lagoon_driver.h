#pragma once

#include "app/backends/lagoon/deployment_tracker.h"
#include "models/ports/logs.h"

#include <QTimer>

namespace headgate {

/// Polls Lagoon with one call for all live deployments, ours and others', and keeps an DeploymentTracker for
/// each build.
class LagoonDriver final : public Driver {
public:
    LagoonDriver(SecretReader secrets, DriverTimings timings, const SendPermit& permit, LogSink& logs,
                 Sink sink);

    void configure(const ServiceConfig* config, const Config& whole) override;
    [[nodiscard]] std::string fault() const override;
    void lead(const std::optional<std::string>& database) override;
    void proceed() override;
    void follow(const Job& job) override;
    void drop(BuildId build) override;

private:
    /// Lagoon receives a log some time after its deployment has ended.
    void fetchLogLater(const Job& job, const std::string& deployment, int tries);
    /// `done` gets an empty text if Lagoon has no log yet.
    void fetchLog(const Job& job, const std::string& deployment,
                  const std::function<void(const std::string&)>& done);
    /// Reports a failed deployment with the line of its log that tells why. Its slot waits one poll for that
    /// log at most.
    void reportFailure(const Job& job, const Report& failure, bool mayWait);
    void poll();
    void listed(const lagoon::Answer& answer);

    DriverTimings timings_;
    LogSink& logs_;
    Sink sink_;
    bool configured_ = false;
    std::optional<std::string> database_;
    bool polling_ = false;
    bool heard_ = false;
    int failures_ = 0;
    std::string trouble_;
    QDeadlineTimer nextPoll_;
    std::set<std::string> sighted_;
    QTimer timer_;
    lagoon::Client client_;
    std::map<BuildId, std::shared_ptr<lagoon::DeploymentTracker>> trackers_;
};

} // namespace headgate
