#pragma once

#include "tests/support/web.h"

#include <QUrlQuery>

#include <deque>

namespace headgate {

/// GitHub and GitLab cannot run in a test. This stands in for either, with the traps that their documentation
/// names, for the one repository otter/shop. A page holds two branches.
class FakeForge {
public:
    struct Data {
        std::map<std::string, std::string> heads;
        std::set<std::string> unlisted;     ///< They exist, and have slipped between two pages.
        std::deque<http::Response> mishaps; ///< The answers to the next requests.
        Strings states;                     ///< The statuses that it took.
        int listings = 0;
        bool renamed = false; ///< On GitLab. Its id is 7.
        std::string defaultBranch = "main";
        std::map<std::string, std::pair<std::string, std::string>>
            commits; ///< Each has a message and a parent.
        std::map<int, PullRequest> pulls;
        std::map<std::string, Json> ci; ///< By the end of a path, such as HASH/check-runs.
        int spent =
            0; ///< These requests counted against the allowance. On GitHub, an answer of 304 does not.
    };

    explicit FakeForge(std::string kind) : kind_(std::move(kind)) {}

    template <class Work>
    auto with(Work work) {
        return server.locked([&] { return work(data_); });
    }

    /// Its token is in the file token.
    [[nodiscard]] std::string config() const {
        return fmt::format("[forges.f]\nkind = \"{}\"\nurl = \"{}\"\ntoken_file = \"token\"\npoll = \"1s\"\n",
                           kind_, server.url());
    }

private:
    http::Response answer(const http::Request& request);
    http::Response route(const http::Request& request);
    [[nodiscard]] Json pullJson(const PullRequest& pull) const;
    [[nodiscard]] Json commitsJson(std::string hash) const;
    http::Response list(int page);
    http::Response takeStatus(const Json& status);
    [[nodiscard]] Json branchJson(const std::string& name) const;

    std::string kind_;
    Data data_;

public:
    FakeServer server{[this](const http::Request& request) { return answer(request); }};
};

} // namespace headgate
