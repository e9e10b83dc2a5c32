#include "app/events/receiver.h"

#include "app/formats/event_json.h"

#include <QMessageAuthenticationCode>

namespace headgate {

Result<Receiver> Receiver::of(const EventsConfig& config, const SecretReader& secrets,
                              const std::string& environment) {
    const auto url = config.url.empty()
                         ? secrets.read(config.urlSource, "address of destination " + config.name)
                         : config.url;
    HEADGATE_TRY(url);
    if (const QUrl parsed(QString::fromStdString(*url), QUrl::StrictMode);
        parsed.host().isEmpty() || (parsed.scheme() != "http" && parsed.scheme() != "https")) {
        return fail(Fault::Invalid, "The address of destination {} must begin with http:// or https://.",
                    config.name);
    }
    Receiver receiver;
    receiver.url_ = *url;
    receiver.chat_ = config.filter.chat;
    receiver.environment_ = environment;
    if (config.secret.empty()) {
        return receiver;
    }
    const auto secret = secrets.read(config.secret, "secret of destination " + config.name);
    HEADGATE_TRY(secret);
    constexpr std::string_view prefix = "whsec_";
    const auto key = QByteArray::fromBase64Encoding(
        QByteArray::fromStdString(secret->substr(secret->starts_with(prefix) ? prefix.size() : 0)),
        QByteArray::AbortOnBase64DecodingErrors);
    if (!key || (*key).isEmpty()) {
        return fail(Fault::Invalid,
                    "The secret of destination {} must be whsec_ and base64, as echo whsec_$(openssl rand "
                    "-base64 32) prints.",
                    config.name);
    }
    receiver.key_ = *key;
    return receiver;
}

WebRequest Receiver::requestFor(const Event& event) const {
    const std::string body = chat_ ? chatMessageOf(environment_, describe(event)) : dump(toJson(event));
    WebRequest request{.url = url_,
                       .body = QByteArray::fromStdString(body),
                       .patience = 15s,
                       .mostReplyBytes = 1 << 20,
                       .repeatable = true};
    if (!key_.isEmpty()) {
        const std::string time = std::to_string(QDateTime::currentSecsSinceEpoch());
        const QByteArray signature = QMessageAuthenticationCode::hash(
            QByteArray::fromStdString(event.key + '.' + time + '.' + body), key_, QCryptographicHash::Sha256);
        request.headers = {{"webhook-id", event.key},
                           {"webhook-timestamp", time},
                           {"webhook-signature", "v1," + signature.toBase64().toStdString()}};
    }
    return request;
}

std::string describeAnswer(const WebReply& reply) {
    if (reply.status == 0) {
        return reply.neverSent ? "no connection to its address" : "no whole answer from its address";
    }
    return fmt::format("HTTP {}{}", reply.status,
                       reply.status / 100 == 3 ? ", a redirect, which is not followed" : "");
}

} // namespace headgate
