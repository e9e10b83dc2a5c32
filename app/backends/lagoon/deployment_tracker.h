#pragma once

#include "app/backends/driver.h"
#include "app/backends/lagoon/lagoon_client.h"
#include "models/core/base/names.h"

#include <QElapsedTimer>

#include <set>

namespace headgate::lagoon {

/// One hand-off of one build on Lagoon, from its first call to its end. It makes one call at a time.
///
/// Lagoon has no idempotency key. So a deployment carries our mark, is asked for once only, and after a lost
/// reply is looked for several times before it is reported absent.
class DeploymentTracker : public std::enable_shared_from_this<DeploymentTracker> {
public:
    static constexpr int lookUpsBeforeAbsent = 3;

    DeploymentTracker(Job job, Client& client, const DriverTimings& timings, Sink sink);

    /// What every mark of one database begins with.
    static std::string markPrefix(const std::string& database) {
        return "headgate-" + database.substr(0, 8) + "-";
    }

    void update(const Job& job) { job_ = job; }

    [[nodiscard]] const Job& job() const { return job_; }

    /// Lagoon's name for its deployment, if that has been seen to end.
    [[nodiscard]] std::string endedDeployment() const {
        return stage_ == Stage::Over ? deployment_.name : "";
    }

    /// Does whatever is next, if its time has come.
    void advance();
    /// Learns from a list of all live deployments.
    void observe(const std::vector<Deployment>& live);

private:
    enum class Stage { AddProject, Furnish, Deploy, LookUp, Follow, Remove, Over };
    using Then = void (DeploymentTracker::*)(const Answer&);

    void call(const char* operation, const Json& variables, Then then);
    void begin();
    void addProject();
    void projectAdded(const Answer& answer);
    /// Gives a new project its group and its variables, one a call.
    void furnish();
    void furnished(const Answer& answer);
    void requestTeardown(const JsonValue& project);
    void existingProjectRead(const Answer& answer);
    void deployed(const Answer& answer);
    void lookedUp(const Answer& answer);
    void deploymentRead(const Answer& answer);
    void cancelRequested(const Answer& answer);
    void lostDeploymentSought(const Answer& answer);
    void removalRead(const Answer& answer);
    void removalRequested(const Answer& answer);
    void requestRemoval(const JsonValue& project);
    bool seeOwnDeployment(const JsonValue& project);
    [[nodiscard]] bool madeByUs(const JsonValue& project) const;
    /// Reports that the hand-off did not happen.
    void refuse(const Answer& answer);
    void see(const Deployment& deployment);
    void report(Report::Kind kind, const std::string& message = {}, const Answer* answer = nullptr);
    [[nodiscard]] std::string mark() const;
    [[nodiscard]] std::string gitUrl() const;
    [[nodiscard]] Json projectName() const;

    Job job_;
    Client& client_;
    const DriverTimings& timings_;
    Sink sink_;
    Stage stage_;
    Deployment deployment_;
    bool calling_ = false;
    bool left_ = false; ///< The list of live deployments no longer has it.
    int absences_ = 0;
    std::size_t furnishings_ = 0;
    bool nameTaken_ = false;
    std::optional<Answer> unknownError_; ///< The deployment was answered with it, and is being looked for.
    std::optional<Report::Kind> said_;
    std::set<std::string> deleted_;
    QDeadlineTimer nextCall_;
    QDeadlineTimer nextCancel_;
    QElapsedTimer callClock_;
};

} // namespace headgate::lagoon
