#include "tests/support/fake_forge.h"

namespace headgate {

Json FakeForge::branchJson(const std::string& name) const {
    return {{"name", name}, {"commit", {{kind_ == "github" ? "sha" : "id", data_.heads.at(name)}}}};
}

http::Response FakeForge::list(int page) {
    Json all = Json::array();
    int listed = 0;
    for (const auto& [name, commit] : data_.heads) {
        if (!data_.unlisted.contains(name) && listed++ / 2 + 1 == page) {
            all.push_back(branchJson(name));
        }
    }
    http::Response response{200, dump(all)};
    if (listed <= 2 * page) {
        ++data_.listings;
    } else if (kind_ == "github") {
        response.headers["Link"] = R"(</elsewhere>; rel="next")";
    } else {
        response.headers["X-Next-Page"] = std::to_string(page + 1);
    }
    return response;
}

http::Response FakeForge::takeStatus(const Json& status) {
    const std::string state = status["state"];
    const Strings known = kind_ == "github"
                              ? Strings{"pending", "success", "failure", "error"}
                              : Strings{"pending", "running", "success", "failed", "canceled", "skipped"};
    if (std::ranges::count(known, state) == 0 || status.value("description", "").size() > 140 ||
        (kind_ == "gitlab" && !status.contains("ref"))) {
        return {422, R"({"message":"Validation Failed"})"};
    }
    const std::string last = data_.states.empty() ? "" : data_.states.back();
    if (kind_ == "gitlab" &&
        (state == last || (last == "running" && (state == "skipped" || state == "pending")))) {
        const char* event = state == "skipped" ? "skip" : state == "running" ? "run" : "enqueue";
        return {400,
                dump({{"message", fmt::format("Cannot transition status via :{} from :{}", event, last)}})};
    }
    data_.states.push_back(state);
    return {201, "{}"};
}

http::Response FakeForge::answer(const http::Request& request) {
    if (!data_.mishaps.empty()) {
        const http::Response mishap = data_.mishaps.front();
        data_.mishaps.pop_front();
        return mishap;
    }
    if (request.header("authorization") != "Bearer forge-token") {
        return {401, R"({"message":"Bad credentials"})"};
    }
    const std::string path(request.path());
    const std::string formerly = "/api/v4/projects/otter%2Fshop";
    if (data_.renamed && path.starts_with(formerly)) {
        return request.method == "GET"
                   ? http::Response{301,
                                    "",
                                    {{"Location",
                                      "/api/v4/projects/7" + request.target.substr(formerly.size())}}}
                   : http::Response{405,
                                    R"({"message":"Non GET methods are not allowed for moved projects"})"};
    }
    const std::string repository = kind_ == "github" ? "/api/v3/repos/otter/shop"
                                   : data_.renamed   ? "/api/v4/projects/7"
                                                     : formerly;
    const std::string branches = repository + (kind_ == "github" ? "/branches" : "/repository/branches");
    if (path == repository || path == "/api/v3/meta" || path == "/api/v4/projects") {
        return {200, R"({"id":7,"default_branch":"main"})"};
    }
    if (path == branches) {
        return list(QUrlQuery(QUrl(request.target.c_str())).queryItemValue("page").toInt());
    }
    if (request.method == "POST" && path.starts_with(repository + "/statuses/")) {
        return takeStatus(Json::parse(request.body));
    }
    const std::string name =
        path.starts_with(branches + '/')
            ? QByteArray::fromPercentEncoding(path.substr(branches.size() + 1).c_str()).toStdString()
            : "";
    return data_.heads.contains(name) ? http::Response{200, dump(branchJson(name))}
                                      : http::Response{404, R"({"message":"Not Found"})"};
}

} // namespace headgate
