#pragma once

#include "app/net/client/web_client.h"
#include "app/secrets/reading/secret_reader.h"
#include "models/support/worker.h"

namespace headgate {

/// Calls one service with its token, which it fetches in the background, renews before it expires, and
/// fetches again if it is rejected.
class BearerClient {
public:
    explicit BearerClient(SecretReader secrets) : secrets_(std::move(secrets)) {}

    /// `key` names the secret in the keychain, and in messages.
    void configure(const SecretSource& token, const std::string& key);

    /// Uses this token, and not the one that the configuration names.
    void useToken(std::string token) { given_ = std::move(token); }

    void send(const WebRequest& request, const WebClient::Done& done);

    using WithToken = std::function<void(const Result<std::string>&)>;

    /// Gives the token to `use`, perhaps before it returns. The token is empty if none is configured.
    void withToken(WithToken use);

private:
    void attempt(const WebRequest& request, const WebClient::Done& done, bool mayRetry);

    SecretReader secrets_;
    SecretSource source_;
    std::string key_;
    std::string given_;
    std::string token_;
    QDeadlineTimer renewAt_;
    std::vector<WithToken> waiting_;
    WebClient client_;
    LatestJob fetching_;
    Worker fetcher_;
};

} // namespace headgate
