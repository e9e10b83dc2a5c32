#pragma once

#include "app/cli/client.h"
#include "app/net/client/web_client.h"

namespace headgate::cli {

/// Runs operations through the API of the server that HEADGATE_SERVER names. It touches no file and no
/// database.
class ServerClient final : public Client {
public:
    static bool isAskedFor();

    /// Reads the environment, and makes sure that the server is this version of Headgate before the token is
    /// ever sent. Throws a Refusal.
    ServerClient();

    ops::Reply call(const ops::Operation& operation, const ops::Values& values,
                    const std::string& key) override;
    void wait() override;

    [[nodiscard]] int longestPage() const override { return 1000; }

private:
    WebReply send(WebRequest request);
    void greet();
    [[nodiscard]] Error errorOf(const WebReply& reply, bool changes) const;

    std::string address_;
    std::string token_;
    std::optional<QSslConfiguration> tls_;
    WebClient web_;
};

} // namespace headgate::cli
