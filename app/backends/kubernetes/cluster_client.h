#pragma once

#include "app/backends/kubernetes/kubeconfig.h"
#include "app/formats/json.h"
#include "app/net/client/web_client.h"
#include "models/support/worker.h"

namespace headgate::kubernetes {

// The paths of what Headgate uses. In each, {} stands for the namespace.
inline const std::string jobsPath = "/apis/batch/v1/namespaces/{}/jobs";
inline const std::string podsPath = "/api/v1/namespaces/{}/pods";
inline const std::string eventsPath = "/api/v1/namespaces/{}/events";
inline const std::string secretsPath = "/api/v1/namespaces/{}/secrets";

/// Calls one cluster's API. A request's `url` is a path.
class ClusterClient {
public:
    ClusterClient(ServiceConfig config, std::filesystem::path configFolder)
        : config_(std::move(config)), configFolder_(std::move(configFolder)) {}

    /// Empty until a call has been made.
    [[nodiscard]] std::string space() const { return access_ ? access_->space : ""; }

    void send(const WebRequest& request, const WebClient::Done& done, bool mayRetry = true);
    /// Neither callback runs once the result has been let go.
    [[nodiscard]] WebClient::Stream stream(const WebRequest& request,
                                           const std::function<void(const QByteArray&)>& take,
                                           const WebClient::Done& done);

private:
    /// Calls `use` with the whole request, or else `failed`; never before it returns.
    void complete(WebRequest request, std::function<void(const WebRequest&)> use, WebClient::Done failed);
    void noteAnswer(const WebReply& reply);

    ServiceConfig config_;
    std::filesystem::path configFolder_;
    std::optional<Access> access_;
    std::vector<std::function<void(const Result<>&)>> waiting_;
    WebClient client_;
    QObject context_;
    LatestJob finding_;
    Worker finder_;
};

/// Null if the body is not JSON.
Json jsonOf(const QByteArray& body);

} // namespace headgate::kubernetes
