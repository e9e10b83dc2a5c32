#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>

namespace headgate::http {

struct Request {
    std::string method;
    std::string target;                         ///< The path and the query, as they were sent.
    std::map<std::string, std::string> headers; ///< By lower-case name.
    std::string body;

    [[nodiscard]] std::string_view path() const {
        return std::string_view(target).substr(0, target.find('?'));
    }

    /// Empty if it is absent.
    [[nodiscard]] std::string header(const std::string& name) const {
        const auto found = headers.find(name);
        return found == headers.end() ? std::string() : found->second;
    }
};

struct Response {
    int status = 200; ///< 0 closes the connection without an answer.
    std::string body;
    std::map<std::string, std::string> headers{{"Content-Type", "application/json"}};
};

/// To be called once, from any thread. It does nothing if the client or the server has gone.
using Respond = std::function<void(Response)>;

/// Called on the server's one thread, so neither call may block.
class Handler {
public:
    virtual ~Handler() = default;
    /// Sees a request before its body is read, and gives the most bytes to read, or a refusal.
    virtual std::variant<std::size_t, Response> admit(const Request& head) = 0;
    virtual void handle(Request request, Respond respond) = 0;
};

/// The JSON of an error, with the code that goes with the status.
Response refusal(int status, const std::string& message);

} // namespace headgate::http
