#include "app/http/fields.h"

#include "app/wire/json.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QUrlQuery>

namespace headgate::http {

Response refusal(int status, const std::string& message) {
    const Fault fault = status == 404                    ? Fault::NotFound
                        : status == 409                  ? Fault::Conflict
                        : status == 401 || status == 403 ? Fault::Forbidden
                        : status == 429                  ? Fault::TooMany
                        : status >= 500                  ? Fault::Unavailable
                                                         : Fault::Invalid;
    Response response{status, dump(toJson(Error{fault, message}))};
    if (status == 401) {
        response.headers["WWW-Authenticate"] = "Bearer";
    } else if (status == 503 || status == 429) {
        response.headers["Retry-After"] = status == 429 ? "30" : "1";
    }
    return response;
}

Response refusal(const Error& error) {
    return refusal(std::array{400, 404, 409, 403, 503, 429}.at(static_cast<std::size_t>(error.fault)),
                   error.message);
}

Result<QJsonObject> parseObject(std::string_view text) {
    QJsonParseError problem;
    const auto document =
        QJsonDocument::fromJson(QByteArray::fromRawData(text.data(), std::ssize(text)), &problem);
    if (!document.isObject()) {
        return fail(Fault::Invalid, "The body must be a JSON object{}.",
                    document.isNull()
                        ? fmt::format(": {} at byte {}", problem.errorString().toStdString(), problem.offset)
                        : "");
    }
    return document.object();
}

Fields::Fields(const Request& request) : fromQuery_(request.method == "GET") {
    const QUrlQuery query(QString::fromStdString(request.target).section('?', 1).replace('+', ' '));
    if (!fromQuery_ && !query.isEmpty()) {
        throw Rejection{refusal(400, "Give the fields in a JSON body, not in the query.")};
    }
    if (!fromQuery_ && !request.body.empty()) {
        values_ = orReject(parseObject(request.body));
    }
    for (const auto& [name, value] : query.queryItems(QUrl::FullyDecoded)) {
        values_[name] = value;
    }
}

void Fields::reject(const QString& name, std::string_view what) {
    throw Rejection{refusal(400, fmt::format("\"{}\" must be {}.", name.toStdString(), what))};
}

QJsonValue Fields::take(const QString& name) {
    known_ << name;
    const QJsonValue value = values_.contains(name) ? values_.value(name) : QJsonValue();
    if (value.isString() || (has(name) && value.isNull() && !nullable_.contains(name))) {
        orReject(checkNotEmpty(quote(name.toStdString()), value.toString().toStdString()));
    }
    return value;
}

Fields& Fields::allowingNull(const QString& name) {
    nullable_ << name;
    return *this;
}

std::string Fields::fingerprint() const {
    return QCryptographicHash::hash(QJsonDocument(values_).toJson(), QCryptographicHash::Sha256)
        .toHex()
        .toStdString();
}

std::optional<std::string> Fields::text(const QString& name) {
    const QJsonValue value = take(name);
    if (!value.isNull() && !value.isString()) {
        reject(name, "a string");
    }
    return value.isNull() ? std::nullopt : std::optional(value.toString().toStdString());
}

std::string Fields::required(const QString& name) {
    const auto value = text(name);
    if (!value) {
        reject(name, "given");
    }
    return *value;
}

std::optional<std::int64_t> Fields::id(const QString& name) {
    const QJsonValue value = take(name);
    bool whole = value.toInteger(0) == value.toInteger(1);
    const std::int64_t number = fromQuery_ ? value.toString().toLongLong(&whole) : value.toInteger();
    if (!value.isNull() && !whole) {
        reject(name, "a whole number");
    }
    return value.isNull() ? std::nullopt : std::optional(number);
}

std::optional<int> Fields::number(const QString& name) {
    const auto wide = id(name);
    if (wide && !std::in_range<int>(*wide)) {
        reject(name, "a number of a usable size");
    }
    return wide ? std::optional(static_cast<int>(*wide)) : std::nullopt;
}

std::optional<bool> Fields::flag(const QString& name) {
    const QJsonValue value = take(name);
    if (!value.isNull() && !value.isBool()) {
        reject(name, "true or false");
    }
    return value.isNull() ? std::nullopt : std::optional(value.toBool());
}

std::optional<Duration> Fields::span(const QString& name) {
    const auto typed = text(name);
    return typed ? std::optional(orReject(parseDuration(*typed))) : std::nullopt;
}

std::optional<std::vector<std::string>> Fields::words(const QString& name) {
    const QJsonValue value = take(name);
    const QJsonArray array = value.toArray();
    if (value.isNull()) {
        return std::nullopt;
    }
    if (!value.isArray() ||
        !std::ranges::all_of(array, [](const QJsonValue& item) { return item.isString(); })) {
        reject(name, "a list of strings");
    }
    std::vector<std::string> all;
    for (const QJsonValue item : array) {
        all.push_back(item.toString().toStdString());
    }
    return all;
}

std::optional<std::vector<BuildId>> Fields::builds(const QString& name) {
    const QJsonValue value = take(name);
    if (value.isNull()) {
        return std::nullopt;
    }
    std::vector<BuildId> all;
    for (const QJsonValue item : value.toArray()) {
        all.push_back({item.toInteger()});
    }
    if (all.empty() || std::ranges::min(all).value <= 0) {
        reject(name, "a list of the ids of builds");
    }
    return all;
}

Scope Fields::scope() {
    Scope scope;
    for (const ScopeKind kind : {ScopeKind::Site, ScopeKind::Gate, ScopeKind::Backend}) {
        const QString name = QString::fromUtf8(nameOf(kind).data());
        if (const auto given = text(name)) {
            if (scope.kind != ScopeKind::All) {
                reject(name, "the only one of site, gate and backend");
            }
            scope = {kind, *given};
        }
    }
    return scope;
}

void Fields::finish() const {
    for (const QString& name : values_.keys()) {
        if (!known_.contains(name)) {
            throw Rejection{refusal(
                400, fmt::format("{} is not a field here. The fields are: {}.", quote(name.toStdString()),
                                 known_.isEmpty() ? "none" : known_.join(", ").toStdString()))};
        }
    }
}

} // namespace headgate::http
