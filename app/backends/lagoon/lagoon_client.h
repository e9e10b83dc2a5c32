#pragma once

#include "app/backends/driver.h"
#include "app/formats/json.h"
#include "app/import/json_value.h"
#include "app/net/client/bearer_client.h"
#include "app/net/client/classification.h"
#include "models/ports/import.h"

namespace headgate {

/// Every operation that Headgate sends to Lagoon.
namespace lagoon {

#define HEADGATE_DEPLOYMENT                                                                                  \
    "{ id name status bulkName buildStep uiLink environment { name route project { name } } }"

// No environmentType, which would silently keep one deployment per environment.
constexpr const char* live = "query Live { result: deploymentsByFilter(deploymentStatus: [NEW, PENDING, "
                             "QUEUED, RUNNING]) " HEADGATE_DEPLOYMENT " }";
constexpr const char* one =
    "query One($input: DeploymentByNameInput) { result: deploymentByName(input: $input) " HEADGATE_DEPLOYMENT
    " }";
constexpr const char* buildLog =
    "query Log($input: DeploymentByNameInput) { result: deploymentByName(input: $input) { buildLog } }";
constexpr const char* project =
    "query Project($name: String!) { result: projectByName(name: $name) { gitUrl "
    "productionEnvironment standbyProductionEnvironment "
    "environments { name environmentType deployments(limit: 25) " HEADGATE_DEPLOYMENT " } } }";
constexpr const char* projects =
    "query Projects { result: allProjects { name created gitUrl branches pullrequests deploymentsDisabled "
    "deployTargetConfigs { branches pullrequests } existing: environments { name deployType } "
    "standbyProductionEnvironment productionEnvironment environments(type: "
    "PRODUCTION) { name deployments(limit: 5) { status completed } } } }";
constexpr const char* deploy = "mutation Deploy($input: DeployEnvironmentBranchInput!) { result: "
                               "deployEnvironmentBranch(input: $input) }";
constexpr const char* redeploy = "mutation Redeploy($input: DeployEnvironmentLatestInput!) { result: "
                                 "deployEnvironmentLatest(input: $input) }";
constexpr const char* deployPullRequest =
    "mutation DeployPullRequest($input: DeployEnvironmentPullrequestInput!) { result: "
    "deployEnvironmentPullrequest(input: $input) }";
constexpr const char* addGroup =
    "mutation AddGroup($input: ProjectGroupsInput) { result: addGroupsToProject(input: $input) { name } }";
constexpr const char* setVariable = "mutation SetVariable($input: EnvVariableByNameInput!) { result: "
                                    "addOrUpdateEnvVariableByName(input: $input) { name } }";
constexpr const char* cancel =
    "mutation Cancel($input: CancelDeploymentInput!) { result: cancelDeployment(input: $input) }";
constexpr const char* addProject =
    "mutation AddProject($input: AddProjectInput!) { result: addProject(input: $input) { name } }";
constexpr const char* deleteEnvironment = "mutation DeleteEnvironment($input: DeleteEnvironmentInput!) { "
                                          "result: deleteEnvironment(input: $input) }";
constexpr const char* deleteProject =
    "mutation DeleteProject($input: DeleteProjectInput!) { result: deleteProject(input: $input) }";

#undef HEADGATE_DEPLOYMENT

struct Deployment {
    int id = 0;
    std::string name;
    std::string status;
    std::string mark; ///< Its bulkName, which carries our build's id.
    std::string project;
    std::string environment;
    std::string step;
    std::string link;
    std::string route; ///< Where its environment is served.

    static Deployment from(const JsonValue& json);
};

struct Answer : Classification {
    JsonValue result;
    std::string words;
    std::optional<Duration> retryAfter;
    /// It is an error that we do not know, which Lagoon may have met before or after it acted.
    bool unknownError = false;

    [[nodiscard]] bool hasData() const { return kind == Report::Kind::Accepted; }

    /// Only a null says that a thing does not exist. "Unauthorized" also comes of a failed permission
    /// look-up.
    [[nodiscard]] bool absent() const { return hasData() && result.isNull(); }

    static Answer from(const WebReply& reply);
};

class Client {
public:
    using Done = std::function<void(const Answer&)>;

    /// Without a permit it can only read.
    Client(SecretReader secrets, Duration patience, const SendPermit* permit = nullptr)
        : folder_(secrets.folder), bearer_(std::move(secrets)), patience_(patience), permit_(permit) {}

    [[nodiscard]] bool maySend() const { return permit_ && permit_->valid(); }

    void configure(const ServiceConfig& config);

    [[nodiscard]] const ServiceConfig& config() const { return config_; }

    /// The private key that new projects get; empty if none is configured.
    [[nodiscard]] Result<std::string> deployKey() const;

    void useToken(std::string token) { bearer_.useToken(std::move(token)); }

    /// While the back end only watches, a mutation is declined here and never sent.
    void call(const char* operation, const Json& variables, Done done);
    /// Blocks; for a thread without an event loop.
    Result<JsonValue> ask(const char* operation);

private:
    std::filesystem::path folder_;
    BearerClient bearer_;
    ServiceConfig config_;
    Duration patience_;
    const SendPermit* permit_;
};

/// The answer to `projects` as sites or, given an app, as its instances.
Import importOf(const JsonValue& projects, const std::string& backend, const std::string& app);

} // namespace lagoon
} // namespace headgate
