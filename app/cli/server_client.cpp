#include "app/cli/server_client.h"

#include "models/core/base/text.h"

#include <QHostAddress>
#include <QUrl>

#include <thread>

namespace headgate::cli {

namespace {

template <class... Arguments>
[[noreturn]] void refuse(Fault fault, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    throw Refusal{{fault, fmt::format(text, std::forward<Arguments>(arguments)...)}};
}

std::string addressFromEnvironment() {
    const QUrl url(qEnvironmentVariable("HEADGATE_SERVER").trimmed(), QUrl::StrictMode);
    if ((url.scheme() != "https" && url.scheme() != "http") || url.host().isEmpty() ||
        !url.userInfo().isEmpty() || url.hasQuery() || url.hasFragment()) {
        refuse(Fault::Invalid, "HEADGATE_SERVER must be an address such as https://headgate.example.com.");
    }
    if (url.scheme() == "http" && url.host() != "localhost" && !QHostAddress(url.host()).isLoopback() &&
        qgetenv("HEADGATE_ALLOW_HTTP") != "1") {
        refuse(Fault::Invalid, "Plain HTTP would show the token to the network. Use https:// in "
                               "HEADGATE_SERVER, or set HEADGATE_ALLOW_HTTP=1.");
    }
    const std::string address = url.toEncoded().toStdString();
    return address.substr(0, address.find_last_not_of('/') + 1);
}

/// A value as it is written in a path or a query.
std::string encoded(const ops::Values& value) {
    return QByteArray::fromStdString(value.is_string() ? value.get<std::string>() : value.dump())
        .toPercentEncoding()
        .toStdString();
}

/// Puts each value where the operation's route wants it: in the path, the query or the body.
WebRequest requestFor(const ops::Operation& operation, const ops::Values& values) {
    WebRequest request{.verb = QByteArray::fromStdString(std::string(operation.method())),
                       .url = std::string(operation.path())};
    ops::Values body = ops::Values::object();
    std::string query;
    for (const auto& member : values.items()) {
        if (const std::size_t at = request.url.find('{' + member.key() + '}'); at != std::string::npos) {
            request.url.replace(at, member.key().size() + 2, encoded(member.value()));
        } else if (operation.changes()) {
            body[member.key()] = member.value();
        } else {
            query += fmt::format("{}{}={}", query.empty() ? '?' : '&', member.key(), encoded(member.value()));
        }
    }
    request.url += query;
    try {
        request.body = QByteArray::fromStdString(operation.changes() ? body.dump() : "");
    } catch (const ops::Values::type_error&) {
        refuse(Fault::Invalid, "An argument is not UTF-8 text.");
    }
    return request;
}

} // namespace

bool ServerClient::isAskedFor() {
    return qEnvironmentVariableIsSet("HEADGATE_SERVER");
}

ServerClient::ServerClient()
    : address_(addressFromEnvironment()), token_(qgetenv("HEADGATE_TOKEN").trimmed().toStdString()) {
    if (token_.empty() || plainLine(token_) != token_) {
        refuse(Fault::Invalid,
               "HEADGATE_SERVER needs a token in HEADGATE_TOKEN. headgate token create makes one.");
    }
    if (const QString file = qEnvironmentVariable("HEADGATE_CA_FILE"); !file.isEmpty()) {
        const auto authorities = QSslCertificate::fromPath(file);
        if (authorities.isEmpty()) {
            refuse(Fault::Invalid, "HEADGATE_CA_FILE names no file of PEM certificates.");
        }
        tls_ = QSslConfiguration::defaultConfiguration();
        tls_->setCaCertificates(authorities);
    }
    greet();
}

WebReply ServerClient::send(WebRequest request) {
    request.url = address_ + request.url;
    request.tls = tls_;
    return waitFor<WebReply>([&](auto done) { web_.send(request, done); });
}

void ServerClient::greet() {
    const WebReply reply =
        send({.verb = "GET", .url = "/healthz", .patience = 10s, .mostReplyBytes = 1 << 20});
    if (reply.status == 0 || reply.status / 100 == 3 || reply.status >= 500) {
        throw Refusal{errorOf(reply, false)};
    }
    const JsonValue health = reply.json();
    if (!reply.ok() || health["status"].text() != "ok" || !health["database"].flag()) {
        refuse(Fault::Unavailable, "{} answers, but it is not Headgate. Check HEADGATE_SERVER.", address_);
    }
    if (const std::string version = health["version"].text(); version != HEADGATE_VERSION) {
        refuse(Fault::Unavailable,
               "{} runs {}, and this is Headgate " HEADGATE_VERSION ". Use the same version as the server.",
               address_, version.empty() ? "an older Headgate" : "Headgate " + plainLine(version, 40));
    }
}

ops::Reply ServerClient::call(const ops::Operation& operation, const ops::Values& values,
                              const std::string& key) {
    WebRequest request = requestFor(operation, values);
    request.headers = {{"Authorization", "Bearer " + token_}, {"Accept", ops::Reply::mediaType}};
    if (!key.empty()) {
        request.headers["Idempotency-Key"] = key;
    }
    request.patience =
        request.body.size() > (64 << 10) ? Duration(10min) : Duration(1min); // A large import takes a while.
    const WebReply reply = send(std::move(request));
    if (!reply.ok() || reply.header("content-type") != ops::Reply::mediaType) {
        throw Refusal{errorOf(reply, operation.changes() && !values.contains(ops::dryRunField.name))};
    }
    return orRefuse(
        ops::Reply::decode({reply.body.constData(), static_cast<std::size_t>(reply.body.size())}));
}

Error ServerClient::errorOf(const WebReply& reply, bool changes) const {
    if (reply.status / 100 == 3) {
        return {Fault::Unavailable,
                fmt::format("{} redirects to {}. No redirect is followed, as it could take the token "
                            "elsewhere. Put the final address in HEADGATE_SERVER.",
                            address_, quote(reply.header("location").toStdString()))};
    }
    const JsonValue said = reply.json()["error"];
    if (const auto fault = parseEnum<Fault>(said["code"].text()); fault && !reply.ok()) {
        return {*fault, said["message"].text()};
    }
    const bool inDoubt = changes && !reply.neverSent && reply.status / 100 != 4;
    return {Fault::Unavailable,
            fmt::format("Headgate at {} does not answer: {}.{}", address_,
                        reply.status == 0 ? reply.words() : fmt::format("HTTP {}", reply.status),
                        inDoubt ? " The change may have been stored: look before you repeat it." : "")};
}

void ServerClient::wait() {
    std::this_thread::sleep_for(250ms);
}

} // namespace headgate::cli
