#pragma once

#include "tests/support/web.h"

#include <deque>

namespace headgate {

/// Lagoon cannot run in a test. This stands in for it, with the quirks that its source shows.
class FakeLagoon {
public:
    struct Deployment {
        int id = 0;
        std::string project;
        std::string environment;
        std::string mark;
        std::string commit;
        std::string status = "new";
    };

    /// Trouble for the next deployment that is asked for.
    enum class Mishap { ReplyLost, RequestLost, Busy, ServerError, ErrorAfterStart };

    struct Data {
        std::string token = "first-token";
        std::map<std::string, std::set<std::string>> projects; ///< With their environments.
        std::map<std::string, std::string> gitUrls;
        std::map<std::string, std::string> branchRules;
        std::map<std::string, Strings> targetRules; ///< The `branches` of each of a project's deploy targets.
        std::set<std::string> ofTypeProduction{"main"};
        std::vector<Deployment> deployments;
        std::deque<Mishap> mishaps;
        /// By operation, or "" for all: the error to answer with, inside HTTP 200, without acting.
        std::map<std::string, std::string> errors;
        std::string firstStatus = "new"; ///< "cancelled" is what a failing cluster gives.
        std::set<std::pair<std::string, std::string>> deleting;
    };

    template <class Work>
    auto with(Work work) {
        return server.locked([&] { return work(data_); });
    }

    std::vector<Deployment> deployments() {
        return with([](Data& data) { return data.deployments; });
    }

    void setStatus(std::size_t index, const std::string& status) {
        with([&](Data& data) { data.deployments.at(index).status = status; });
    }

    /// A back end named lagoon, whose token is in the file token.
    [[nodiscard]] std::string config(const std::string& more = {}) const {
        return fmt::format("[backends.lagoon]\nkind = \"lagoon\"\nurl = \"{}/graphql\"\ntoken_command = "
                           "[\"cat\", \"token\"]\n{}",
                           server.url(), more);
    }

private:
    http::Response answer(const http::Request& request);
    http::Response deploy(const Json& input);
    Json read(const std::string& operation, const Json& variables);
    http::Response change(const std::string& operation, const Json& input);
    [[nodiscard]] Json projectJson(const std::string& name) const;

    Data data_;

public:
    FakeServer server{[this](const http::Request& request) { return answer(request); }};
};

} // namespace headgate
