#include "app/api/fields.h"

#include "app/formats/json.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/support/secrets.h"

#include <QUrlQuery>

#include <span>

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

Result<JsonValue> parseObject(std::string_view text) {
    auto document = JsonValue::parse(text);
    if (!document || !document->isObject()) {
        return fail(Fault::Invalid, "The body must be a JSON object{}.",
                    document ? "" : ": " + document.error().message);
    }
    return document;
}

// The body is JSON whatever its Content-Type says: `curl -d` calls it a form.
Fields::Fields(const Request& request) : fromQuery_(request.method == "GET") {
    const QUrlQuery query(QString::fromStdString(request.target).section('?', 1).replace('+', ' '));
    if (!fromQuery_ && !query.isEmpty()) {
        throw Rejection{refusal(400, "Give the fields in a JSON body, not in the query.")};
    }
    Json given = Json::object();
    for (const auto& [name, value] : query.queryItems(QUrl::FullyDecoded)) {
        given[name.toStdString()] = value.toStdString();
    }
    values_ =
        orReject(fromQuery_ || request.body.empty() ? parseObject(dump(given)) : parseObject(request.body));
}

void Fields::reject(const std::string& name, std::string_view what) {
    throw Rejection{refusal(400, fmt::format("\"{}\" must be {}.", name, what))};
}

JsonValue Fields::take(const std::string& name) {
    known_.push_back(name);
    JsonValue value = values_[name];
    if (value.isText() || (value.exists() && value.isNull() && !nullable_.contains(name))) {
        orReject(checkNotEmpty(quote(name), value.text()));
    }
    return value;
}

Fields& Fields::allowingNull(const std::string& name) {
    nullable_.insert(name);
    return *this;
}

std::string Fields::fingerprint() const {
    return hashOfToken(values_.canonical());
}

std::optional<std::string> Fields::text(const std::string& name) {
    const JsonValue value = take(name);
    if (!value.isNull() && !value.isText()) {
        reject(name, "a string");
    }
    return value.isNull() ? std::nullopt : std::optional(value.text());
}

std::string Fields::required(const std::string& name) {
    const auto value = text(name);
    if (!value) {
        reject(name, "given");
    }
    return *value;
}

std::optional<std::int64_t> Fields::id(const std::string& name) {
    const JsonValue value = take(name);
    const auto number = (fromQuery_ ? JsonValue::parse(value.text()).value_or(JsonValue()) : value).integer();
    if (!value.isNull() && !number) {
        reject(name, "a whole number");
    }
    return number;
}

std::optional<int> Fields::number(const std::string& name) {
    const auto wide = id(name);
    if (wide && !std::in_range<int>(*wide)) {
        reject(name, "a number of a usable size");
    }
    return wide ? std::optional(static_cast<int>(*wide)) : std::nullopt;
}

std::optional<bool> Fields::flag(const std::string& name) {
    const JsonValue value = take(name);
    const auto flag = (fromQuery_ ? JsonValue::parse(value.text()).value_or(JsonValue()) : value).flag();
    if (!value.isNull() && !flag) {
        reject(name, "true or false");
    }
    return flag;
}

std::optional<Duration> Fields::span(const std::string& name) {
    const auto typed = text(name);
    return typed ? std::optional(orReject(parseDuration(*typed))) : std::nullopt;
}

std::optional<std::vector<std::string>> Fields::words(const std::string& name) {
    const JsonValue value = take(name);
    if (value.isNull()) {
        return std::nullopt;
    }
    if (!value.isList() || !std::ranges::all_of(value.items(), &JsonValue::isText)) {
        reject(name, "a list of strings");
    }
    std::vector<std::string> all;
    std::ranges::transform(value.items(), std::back_inserter(all), &JsonValue::text);
    return all;
}

std::optional<std::vector<BuildId>> Fields::builds(const std::string& name) {
    const JsonValue value = take(name);
    if (value.isNull()) {
        return std::nullopt;
    }
    std::vector<BuildId> all;
    for (const JsonValue& item : value.items()) {
        all.push_back({item.integer().value_or(0)});
    }
    if (all.empty() || std::ranges::min(all).value <= 0) {
        reject(name, "a list of the ids of builds");
    }
    return all;
}

Scope Fields::scope() {
    Scope scope;
    for (const ScopeKind kind : allOf<ScopeKind>()) {
        const std::string name(nameOf(kind));
        if (const auto given = kind == ScopeKind::All ? std::nullopt : text(name)) {
            if (scope.kind != ScopeKind::All) {
                reject(name,
                       fmt::format(
                           "the only one of {}",
                           fmt::join(std::span<const std::string_view>(enumNames(kind)).subspan(1), ", ")));
            }
            scope = {kind, *given};
        }
    }
    return scope;
}

void Fields::finish() const {
    for (const std::string& name : values_.keys()) {
        if (std::ranges::count(known_, name) == 0) {
            throw Rejection{refusal(
                400, fmt::format("{} is not a field here. The fields are: {}.", quote(name),
                                 known_.empty() ? "none" : fmt::format("{}", fmt::join(known_, ", "))))};
        }
    }
}

} // namespace headgate::http
