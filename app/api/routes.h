#pragma once

#include "app/net/server/message.h"
#include "app/operations/operation.h"

namespace headgate::http {

/// The values of a path's {parameters}, by name.
using PathValues = std::map<std::string, std::string>;

/// A method and a path, such as "POST /v1/sites/{site}/rename".
class Route {
public:
    /// `operation` is null for a route that needs no token.
    Route(std::string_view route, const ops::Operation* givenOperation);

    /// None if the path is another. The name of a site may hold slashes, so a parameter of text takes all the
    /// segments that the others leave.
    [[nodiscard]] std::optional<PathValues> match(std::string_view path) const;

    /// The operation's fields that come in the query or the body.
    [[nodiscard]] std::vector<const ops::Parameter*> otherFields() const;

    /// All that a request gives, as its operation reads it. Throws a Rejection. `fingerprint` is set to a
    /// text that is the same for two requests with the same fields, however they were laid out.
    [[nodiscard]] ops::Values valuesOf(const Request& request, const PathValues& inPath,
                                       std::string* fingerprint) const;

    std::string_view method;
    std::string_view pattern;
    const ops::Operation* operation;
    std::vector<std::string_view> parameters; ///< The names within braces, in order.

private:
    std::vector<std::string_view> segments_;
};

/// The routes of every operation.
const std::vector<Route>& operationRoutes();

/// Whether a verb sent the request, and so wants the whole Reply.
bool isFromVerb(const Request& request);

/// An operation's reply as the answer to a request for `target`.
Response responseOf(ops::Reply reply, int status, const std::string& target);

} // namespace headgate::http
