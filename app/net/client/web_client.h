#pragma once

#include "app/import/json_value.h"
#include "app/secrets/masking/masker.h"
#include "models/core/base/result.h"
#include "models/core/base/time.h"

#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QSslConfiguration>

#include <functional>
#include <map>

namespace headgate {

struct WebRequest {
    QByteArray verb = "POST";
    std::string url;
    std::map<QByteArray, std::string> headers;
    QByteArray body; ///< JSON.
    Duration patience = 30s;
    /// Asked just before the body leaves, which may be long after send(). If not, the request is abandoned.
    std::function<bool()> stillAllowed;
    qint64 mostReplyBytes = 64 << 20;
    std::optional<QSslConfiguration> tls; ///< Instead of the system's authorities and no client certificate.
    QString serverName;                   ///< What the certificate must name, if not the address's host.
    bool repeatable = false; ///< It may arrive twice, so its connection can be kept for the next.
};

struct WebReply {
    int status = 0; ///< 0 if there was no whole answer.
    QByteArray body;
    std::string problem;
    bool neverSent = false;
    std::optional<Duration> retryAfter;
    std::map<QByteArray, QByteArray> headers; ///< By their names in lower case.

    [[nodiscard]] QByteArray header(const QByteArray& name) const {
        return headers.contains(name) ? headers.at(name) : QByteArray();
    }

    [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }

    /// Empty if the body is not JSON.
    [[nodiscard]] JsonValue json() const {
        return JsonValue::parse({body.constData(), static_cast<std::size_t>(body.size())})
            .value_or(JsonValue());
    }

    /// What went wrong, in the other side's own words if it has any.
    [[nodiscard]] std::string words() const;
};

/// Sends each request exactly once unless it is repeatable, and follows no redirect, which could carry a
/// token elsewhere.
class WebClient {
public:
    using Done = std::function<void(const WebReply&)>;

    ~WebClient();

    /// `done` runs later on this thread, unless the client is destroyed first.
    void send(const WebRequest& request, Done done);

    /// Ends the call when it goes, without another callback.
    using Stream = std::shared_ptr<void>;

    /// Hands the body of a 2xx answer to `take` as it arrives, however long it is. `done` gets the rest of
    /// the reply.
    [[nodiscard]] Stream stream(const WebRequest& request, std::function<void(const QByteArray&)> take,
                                Done done);

private:
    QNetworkAccessManager manager_;
    /// One manager makes at most six connections to a host, and a stream keeps its own.
    std::vector<std::shared_ptr<QNetworkAccessManager>> streamers_;
};

/// Blocks until `start` calls the function that it is given. For threads that run no event loop of their own.
template <class Value, class Start>
Value waitFor(Start start) {
    QEventLoop loop;
    std::optional<Value> result;
    start([&](const Value& value) {
        result = value;
        loop.quit();
    });
    if (!result) {
        loop.exec();
    }
    return result.value_or(Value{});
}

inline WebReply sendAndWait(const WebRequest& request) {
    WebClient client;
    return waitFor<WebReply>([&](auto done) { client.send(request, done); });
}

} // namespace headgate
