#include "app/api/routes.h"

#include "app/api/refusals.h"
#include "models/support/secrets.h"

#include <QUrlQuery>

#include <ranges>

namespace headgate::http {

namespace {

using Type = ops::Parameter::Type;

std::vector<std::string_view> segmentsOf(std::string_view path) {
    std::vector<std::string_view> segments;
    for (const auto segment : path | std::views::split('/')) {
        segments.emplace_back(segment.begin(), segment.end());
    }
    return segments;
}

std::string_view parameterIn(std::string_view segment) {
    return segment.starts_with('{') ? segment.substr(1, segment.size() - 2) : "";
}

QUrlQuery queryOf(const std::string& target) {
    return QUrlQuery(QString::fromStdString(target).section('?', 1).replace('+', ' '));
}

/// A query has only text, so a number or a flag in it is written as in JSON.
ops::Values fromQuery(const ops::Parameter* parameter, const std::string& text) {
    const bool typed = parameter && (parameter->type == Type::Number || parameter->type == Type::Id ||
                                     parameter->type == Type::Flag);
    const auto value = typed ? parseJson(text) : ops::Values();
    return value && (value->is_number() || value->is_boolean()) ? *value : ops::Values(text);
}

/// A path that names something that cannot exist is not found.
ops::Values fromPath(const ops::Parameter& parameter, const std::string& text) {
    if (parameter.type == Type::Id || parameter.type == Type::Ids) {
        bool valid = false;
        const std::int64_t id = QByteArray::fromStdString(text).toLongLong(&valid);
        if (!valid) {
            reject(404, fmt::format("{} is not an id, which is a number.", quote(text)));
        }
        return parameter.type == Type::Id ? ops::Values(id) : ops::Values::array({id});
    }
    if (parameter.type == Type::Choice && std::ranges::count(parameter.choices, text) == 0) {
        reject(404, fmt::format("There is none named {}. Use one of {}.", quote(text),
                                fmt::join(parameter.choices, ", ")));
    }
    return text;
}

} // namespace

Route::Route(std::string_view route, const ops::Operation* givenOperation)
    : method(route.substr(0, route.find(' '))),
      pattern(route.substr(method.size() + 1)),
      operation(givenOperation),
      segments_(segmentsOf(pattern)) {
    for (const std::string_view segment : segments_) {
        if (!parameterIn(segment).empty()) {
            parameters.push_back(parameterIn(segment));
        }
    }
}

std::optional<PathValues> Route::match(std::string_view path) const {
    if (!path.starts_with(pattern.substr(0, pattern.find('{')))) {
        return std::nullopt;
    }
    const std::vector<std::string_view> given = segmentsOf(path);
    PathValues values;
    auto next = given.begin();
    for (std::ptrdiff_t spare = std::ssize(given) - std::ssize(segments_);
         const std::string_view segment : segments_) {
        const std::string_view name = parameterIn(segment);
        if (spare < 0 || (name.empty() ? *next != segment : next->empty())) {
            return std::nullopt;
        }
        const ops::Parameter* parameter = operation ? operation->parameter(name) : nullptr;
        const auto last = next + (parameter && parameter->type == Type::Text ? std::exchange(spare, 0) : 0);
        if (!name.empty()) {
            values.emplace(
                name,
                QByteArray::fromPercentEncoding({next->data(), last->end() - next->begin()}).toStdString());
        }
        next = last + 1;
    }
    return next == given.end() ? std::optional(std::move(values)) : std::nullopt;
}

std::vector<const ops::Parameter*> Route::otherFields() const {
    const bool forOne = pattern != operation->path();
    std::vector<const ops::Parameter*> fields;
    for (const ops::Parameter& parameter : operation->parameters) {
        const std::string_view name = parameter.field.name;
        if (forOne ? name == reasonField.name || name == ops::dryRunField.name
                   : std::ranges::count(parameters, name) == 0) {
            fields.push_back(&parameter);
        }
    }
    return fields;
}

ops::Values Route::valuesOf(const Request& request, const PathValues& inPath,
                            std::string* fingerprint) const {
    ops::Values values = ops::Values::object();
    for (const auto& [name, value] : queryOf(request.target).queryItems(QUrl::FullyDecoded)) {
        if (operation->changes()) {
            reject(400, "Give the fields in a JSON body, not in the query.");
        }
        values[name.toStdString()] = fromQuery(operation->parameter(name.toStdString()), value.toStdString());
    }
    // The body is JSON whatever its Content-Type says: `curl -d` calls it a form.
    if (operation->changes() && !request.body.empty()) {
        auto body = parseJson(request.body);
        if (!body || !body->is_object()) {
            reject(400,
                   fmt::format("The body must be a JSON object{}.", body ? "" : ": " + body.error().message));
        }
        values = std::move(*body);
    }
    if (fingerprint) {
        *fingerprint =
            fmt::format("{} {} {}", request.method, plainLine(request.target), hashOfToken(values.dump()));
    }

    // A misspelt "site" must not pause everything.
    const std::vector<const ops::Parameter*> fields = otherFields();
    std::vector<std::string_view> known;
    std::ranges::transform(fields, std::back_inserter(known),
                           [](const ops::Parameter* each) { return each->field.name; });
    for (const auto& member : values.items()) {
        if (std::ranges::count(known, member.key()) == 0) {
            reject(400, fmt::format("{} is not a field here. The fields are: {}.", quote(member.key()),
                                    known.empty() ? "none" : fmt::format("{}", fmt::join(known, ", "))));
        }
    }
    for (const auto& [name, text] : inPath) {
        const ops::Parameter& parameter = *operation->parameter(pattern == operation->path() ? name : "ids");
        values[std::string(parameter.field.name)] = fromPath(parameter, text);
    }
    for (const ops::Parameter* parameter : fields) {
        if (!parameter->field.apiDefault.empty() && !isFromVerb(request)) {
            values.emplace(parameter->field.name, parameter->field.apiDefault);
        }
    }
    return values;
}

const std::vector<Route>& operationRoutes() {
    static const std::vector<Route> routes = [] {
        std::vector<Route> all;
        for (const ops::Operation& operation : ops::allOperations()) {
            all.emplace_back(operation.about.route, &operation);
            if (!operation.about.routeForOne.empty()) {
                all.emplace_back(operation.about.routeForOne, &operation);
            }
        }
        return all;
    }();
    return routes;
}

bool isFromVerb(const Request& request) {
    return request.header("accept") == ops::Reply::mediaType;
}

Response responseOf(ops::Reply reply, int status, const std::string& target) {
    if (reply.document) {
        Response response{status,
                          std::move(reply.document->text),
                          {{"Content-Type", reply.document->mediaType + "; charset=utf-8"},
                           {"X-Content-Type-Options", "nosniff"}}};
        if (!reply.next.is_null()) {
            response.headers["Next-Offset"] = dump(reply.next["offset"]);
        }
        return response;
    }
    Response response{status, reply.json.is_null() ? fmt::format("[{}]", fmt::join(reply.list->items, ","))
                                                   : dump(reply.json)};
    if (!reply.next.is_null()) {
        QUrlQuery query = queryOf(target);
        for (const auto& member : reply.next.items()) {
            const Json& value = member.value();
            query.removeAllQueryItems(member.key().c_str());
            query.addQueryItem(
                member.key().c_str(),
                QByteArray::fromStdString(value.is_string() ? value.get<std::string>() : dump(value))
                    .toPercentEncoding());
        }
        response.headers["Link"] =
            fmt::format("<{}?{}>; rel=\"next\"", plainLine(target.substr(0, target.find('?'))),
                        query.toString(QUrl::FullyEncoded).toStdString());
    }
    return response;
}

} // namespace headgate::http
