#pragma once

#include "app/net/client/web_client.h"
#include "app/secrets/reading/secret_reader.h"

namespace headgate {

/// A destination's address and key, once they have been read from where the configuration says.
class Receiver {
public:
    /// An error never holds either.
    static Result<Receiver> of(const EventsConfig& config, const SecretReader& secrets,
                               const std::string& environment);

    [[nodiscard]] WebRequest requestFor(const Event& event) const;

private:
    std::string url_;
    QByteArray key_;
    bool chat_ = false;
    std::string environment_;
};

/// Says what came of a delivery, without the receiver's words, which could repeat a secret address.
std::string describeAnswer(const WebReply& reply);

} // namespace headgate
