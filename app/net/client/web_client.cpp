#include "app/net/client/web_client.h"

#include "models/core/base/text.h"

#include <QNetworkReply>
#include <QPointer>
#include <QTimer>

namespace headgate {

namespace {

/// Qt sends a request again by itself when the connection closes before an answer, even a POST. A body that
/// cannot be rewound prevents that, and with it a second deployment that nobody asked for.
class OneShotBody final : public QIODevice {
public:
    OneShotBody(QByteArray bytes, std::function<bool()> allowed)
        : bytes_(std::move(bytes)), allowed_(std::move(allowed)) {
        open(ReadOnly | Unbuffered);
    }

    [[nodiscard]] bool isSequential() const override { return true; }

    [[nodiscard]] qint64 bytesAvailable() const override {
        return bytes_.size() + QIODevice::bytesAvailable();
    }

    bool reset() override { return false; }

protected:
    qint64 readData(char* data, qint64 most) override {
        if (auto* reply = qobject_cast<QNetworkReply*>(parent());
            reply && allowed_ && !bytes_.isEmpty() && !allowed_()) {
            QTimer::singleShot(0, reply, &QNetworkReply::abort);
            return 0;
        }
        const qint64 count = std::min<qint64>(most, bytes_.size());
        std::copy_n(bytes_.constData(), count, data);
        bytes_.remove(0, count);
        return count > 0 ? count : -1;
    }

    qint64 writeData(const char* /*data*/, qint64 /*size*/) override { return -1; }

private:
    QByteArray bytes_;
    std::function<bool()> allowed_;
};

std::optional<Duration> retryAfterOf(const QByteArray& header) {
    bool numeric = false;
    if (const uint seconds = header.toUInt(&numeric); numeric) {
        return std::chrono::seconds(seconds);
    }
    const auto date =
        QDateTime::fromString(QString::fromLatin1(header).replace("GMT", "+0000"), Qt::RFC2822Date);
    return date.isValid() ? std::optional(Duration(QDateTime::currentDateTimeUtc().msecsTo(date)))
                          : std::nullopt;
}

WebReply summaryOf(QNetworkReply& reply) {
    using enum QNetworkReply::NetworkError;
    WebReply result{.status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(),
                    .retryAfter = retryAfterOf(reply.rawHeader("Retry-After"))};
    const auto error = reply.error();
    // Errors from 200 up stand for an HTTP status. Those below mean that the answer was cut short, or never
    // came.
    if (result.status == 0 || (error != NoError && error < ContentAccessDenied)) {
        result.status = 0;
        result.neverSent = error == ConnectionRefusedError || error == HostNotFoundError ||
                           error == SslHandshakeFailedError || error == ProxyConnectionRefusedError;
        result.problem = reply.property("tooLarge").toBool() ? "the answer is too large"
                         : error == OperationCanceledError   ? "no whole answer came in time"
                         : error == ContentReSendError       ? "the connection closed without an answer"
                                                             : reply.errorString().toStdString();
    } else {
        result.body = reply.readAll();
        for (const auto& [name, value] : reply.rawHeaderPairs()) {
            result.headers[name.toLower()] = value;
        }
    }
    return result;
}

QNetworkRequest messageOf(const WebRequest& request) {
    QNetworkRequest message(QUrl(QString::fromStdString(request.url)));
    message.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    message.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    message.setAttribute(QNetworkRequest::DoNotBufferUploadDataAttribute, !request.repeatable);
    // Nothing is remembered of a host, as checks visit very many.
    message.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    message.setRawHeader("User-Agent", "headgate/" HEADGATE_VERSION);
    if (!request.repeatable) {
        // A connection that had gone stale would put the next request in doubt.
        message.setAttribute(QNetworkRequest::ConnectionCacheExpiryTimeoutSecondsAttribute, 0);
        message.setRawHeader("Connection", "close");
    }
    for (const auto& [name, value] : request.headers) {
        message.setRawHeader(name, QByteArray::fromStdString(value));
    }
    if (request.tls) {
        message.setSslConfiguration(*request.tls);
        message.setPeerVerifyName(request.serverName);
    }
    return message;
}

} // namespace

std::string WebReply::words() const {
    if (status == 0) {
        return withoutSecrets(problem);
    }
    const JsonValue parsed = body.size() < 100'000 ? json() : JsonValue();
    QString said = QString::fromUtf8(body.left(2000));
    for (const JsonValue& field : {parsed["errors"].at(0)["message"], parsed["error"], parsed["message"]}) {
        said = field.isText() ? QString::fromStdString(field.text()) : said;
    }
    return fmt::format("HTTP {}{}{}", status, said.isEmpty() ? "" : ": ",
                       plainLine(withoutSecrets(said.simplified().toStdString()), 300));
}

WebClient::~WebClient() {
    for (QNetworkReply* reply : manager_.findChildren<QNetworkReply*>()) {
        reply->disconnect(&manager_);
    }
}

WebClient::Stream WebClient::stream(const WebRequest& request, std::function<void(const QByteArray&)> take,
                                    Done done) {
    constexpr long mostStreams = 6;
    auto free = std::ranges::find_if(streamers_,
                                     [](const auto& manager) { return manager.use_count() <= mostStreams; });
    if (free == streamers_.end()) {
        free = streamers_.insert(
            free, std::shared_ptr<QNetworkAccessManager>(new QNetworkAccessManager,
                                                         [](QObject* unused) { unused->deleteLater(); }));
    }
    QNetworkReply* reply = (*free)->get(messageOf(request));
    reply->setReadBufferSize(128 << 10);
    QTimer::singleShot(request.patience, reply, &QNetworkReply::abort);
    const auto passOn = [reply, take = std::move(take)] {
        if (reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt() / 100 == 2 &&
            reply->bytesAvailable() > 0) {
            take(reply->readAll());
        }
    };
    const std::array connections{
        QObject::connect(reply, &QNetworkReply::readyRead, reply, passOn),
        QObject::connect(reply, &QNetworkReply::finished, reply, passOn),
        QObject::connect(reply, &QNetworkReply::finished, reply,
                         [reply, done = std::move(done)] { done(summaryOf(*reply)); })};
    return {reply, [connections, manager = *free](QNetworkReply* ended) {
                std::ranges::for_each(connections,
                                      [](const auto& connection) { QObject::disconnect(connection); });
                ended->abort();
                ended->deleteLater();
            }};
}

void WebClient::send(const WebRequest& request, Done done) {
    QNetworkRequest message = messageOf(request);
    OneShotBody* body = nullptr;
    if (!request.body.isEmpty()) {
        if (!request.headers.contains("Content-Type")) {
            message.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
        }
        message.setHeader(QNetworkRequest::ContentLengthHeader, request.body.size());
        body = request.repeatable ? nullptr : new OneShotBody(request.body, request.stillAllowed);
    }
    QNetworkReply* reply = request.repeatable
                               ? manager_.sendCustomRequest(message, request.verb, request.body)
                               : manager_.sendCustomRequest(message, request.verb, body);
    if (body) {
        body->setParent(reply);
    }
    QTimer::singleShot(request.patience, reply, &QNetworkReply::abort);

    reply->setReadBufferSize(request.mostReplyBytes + 1);
    QObject::connect(reply, &QNetworkReply::readyRead, reply, [reply, most = request.mostReplyBytes] {
        if (reply->bytesAvailable() > most) {
            reply->setProperty("tooLarge", true);
            reply->abort();
        }
    });
    QObject::connect(reply, &QNetworkReply::finished, &manager_, [reply, done = std::move(done)] {
        reply->deleteLater();
        done(summaryOf(*reply));
    });
}

} // namespace headgate
