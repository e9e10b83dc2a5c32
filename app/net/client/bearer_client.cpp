#include "app/net/client/bearer_client.h"

#include "app/import/json_value.h"

#include <QDateTime>

namespace headgate {

namespace {

/// Until shortly before a JWT's `exp`. Any other token is read again now and then, in case it was changed.
Duration lifeOf(const std::string& token) {
    const QByteArray claims = QByteArray::fromBase64(QByteArray::fromStdString(token).split('.').value(1),
                                                     QByteArray::Base64UrlEncoding);
    const qint64 expiry =
        JsonValue::parse(claims.toStdString()).value_or(JsonValue())["exp"].integer().value_or(0);
    const qint64 seconds = expiry <= 0 ? 60 : expiry - QDateTime::currentSecsSinceEpoch() - 30;
    return std::chrono::seconds(std::clamp<qint64>(seconds, 1, 3600));
}

} // namespace

void BearerClient::configure(const SecretSource& token, const std::string& key) {
    key_ = key;
    if (std::exchange(source_, token) != token) {
        renewAt_ = {};
    }
}

void BearerClient::send(const WebRequest& request, const WebClient::Done& done) {
    attempt(request, done, true);
}

void BearerClient::attempt(const WebRequest& request, const WebClient::Done& done, bool mayRetry) {
    withToken([=, this](const Result<std::string>& token) {
        if (!token || (request.stillAllowed && !request.stillAllowed())) {
            done({.problem = token ? "this scheduler could not renew its lease" : token.error().message,
                  .neverSent = true});
            return;
        }
        WebRequest authorised = request;
        if (!token->empty()) {
            authorised.headers["Authorization"] = "Bearer " + *token;
        }
        client_.send(authorised, [=, this](WebReply reply) {
            if (reply.status == 401 && mayRetry && !token->empty()) {
                renewAt_ = token_ == *token ? QDeadlineTimer() : renewAt_;
                attempt(request, done, false);
                return;
            }
            if (!reply.ok() && !token->empty()) {
                reply.body.replace(QByteArray::fromStdString(*token),
                                   "***"); // Some errors repeat the request.
            }
            done(reply);
        });
    });
}

void BearerClient::withToken(WithToken use) {
    if (!given_.empty() || source_.empty() || !renewAt_.hasExpired()) {
        use(!given_.empty() || source_.empty() ? given_ : token_);
        return;
    }
    waiting_.push_back(std::move(use));
    if (fetching_.busy()) {
        return;
    }
    fetcher_.run(
        fetching_.next(),
        [secrets = secrets_, source = source_, key = key_] { return secrets.read(source, key); },
        [this](const Result<std::string>& token) {
            if (token) {
                token_ = *token;
                renewAt_.setRemainingTime(lifeOf(token_));
            }
            for (const WithToken& waiter : std::exchange(waiting_, {})) {
                waiter(token);
            }
        });
}

} // namespace headgate
