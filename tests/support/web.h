#pragma once

#include "app/formats/json.h"
#include "app/net/client/web_client.h"
#include "app/net/server/server.h"
#include "tests/support/test.h"

#include <mutex>

namespace headgate {

/// A real HTTP server on loopback, whose answers the test decides and whose requests it can read.
class FakeServer final : public http::Handler {
public:
    /// Runs on the server's thread, under the lock. With none, no answer is ever sent.
    using Answer = std::function<std::optional<http::Response>(const http::Request&)>;

    static std::optional<http::Response> agree(const http::Request& /*request*/) { return http::Response(); }

    explicit FakeServer(Answer answer = agree, const http::Server::Limits& limits = {})
        : answer_(std::move(answer)), server_(must(http::Server::listen({}, *this, limits))) {}

    [[nodiscard]] std::string url() const { return "http://" + server_->endpoint().text(); }

    std::vector<http::Request> requests() {
        return locked([this] { return requests_; });
    }

    template <class Work>
    std::invoke_result_t<Work> locked(Work work) {
        const std::scoped_lock lock(mutex_);
        return work();
    }

    std::variant<std::size_t, http::Response> admit(const http::Request& /*head*/) override {
        return std::size_t{1} << 20U;
    }

    void handle(http::Request request, http::Respond respond) override {
        const std::scoped_lock lock(mutex_);
        if (const auto response = answer_(requests_.emplace_back(std::move(request)))) {
            respond(*response);
        }
    }

private:
    std::mutex mutex_;
    Answer answer_;
    std::vector<http::Request> requests_;
    std::unique_ptr<http::Server> server_;
};

struct Answered {
    int status = 0;
    std::string text;

    [[nodiscard]] Json json() const { return Json::parse(text); }
};

inline Answered fetch(const QByteArray& verb, const std::string& url, const std::string& body = {},
                      const std::map<QByteArray, std::string>& headers = {}) {
    const WebReply reply = sendAndWait({verb, url, headers, QByteArray::fromStdString(body)});
    return {reply.status, reply.status == 0 ? reply.problem : reply.body.toStdString()};
}

} // namespace headgate
