#pragma once

#include "app/service/service.h"
#include "models/support/secrets.h"
#include "tests/support/sandbox.h"
#include "tests/support/web.h"

#include <QRegularExpression>

namespace headgate {

/// A route's path, with this in the place of each parameter.
inline QString pathOf(std::string_view pattern, const QString& argument) {
    return QString::fromUtf8(pattern.data(), std::ssize(pattern))
        .replace(QRegularExpression("{\\w+}"), argument);
}

/// A scheduler in the test's own process, listening on loopback, and brisk with its back ends.
class Served {
public:
    explicit Served(Sandbox& sandbox) : sandbox_(sandbox) { start(); }

    void start() {
        service_ = must(Service::start(
            sandbox_.installation(), {.listen = listen_, .timings = {20ms, 50ms, 10s, 100ms, 300ms, 500ms}}));
        waitUntil([this] { return sandbox_.state().lease.holder == service_->self(); });
        listen_ = must(service_->listening());
    }

    void stop() { service_.reset(); }

    [[nodiscard]] std::string url(const std::string& path = {}) const { return "http://" + listen_ + path; }

    /// The header of a new token, once the server knows it.
    std::map<QByteArray, std::string> bearer(Role role) {
        const std::string token = newToken();
        sandbox_.run(CreateToken{std::string(nameOf(role)), role, hashOfToken(token)});
        std::map<QByteArray, std::string> header{{"Authorization", "Bearer " + token}};
        waitUntil([&] { return fetch("GET", url("/v1/builds/0"), {}, header).status == 404; });
        return header;
    }

    /// The variables of a command line that goes through this server, with a new token.
    Variables reachedWith(CreateToken asked) {
        const std::string token = newToken();
        asked.hash = hashOfToken(token);
        sandbox_.run(asked);
        waitUntil([&] {
            return fetch("GET", url("/v1/builds/0"), {}, {{"Authorization", "Bearer " + token}}).status ==
                   404;
        });
        return {{"HEADGATE_SERVER", url().c_str()}, {"HEADGATE_TOKEN", token.c_str()}};
    }

private:
    Sandbox& sandbox_;
    std::string listen_ = "0";
    std::unique_ptr<Service> service_;
};

} // namespace headgate
