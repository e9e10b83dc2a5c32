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

Json FakeForge::pullJson(const PullRequest& pull) const {
    if (kind_ == "gitlab") {
        return {{"iid", pull.number},
                {"title", pull.title},
                {"state", pull.open ? "opened" : "merged"},
                {"source_branch", pull.headBranch},
                {"target_branch", "main"},
                {"sha", pull.headCommit},
                {"source_project_id", 7},
                {"target_project_id", 7},
                {"updated_at", formatTime(pull.changedAt)}};
    }
    const Json repository{{"id", 7}};
    return {{"number", pull.number},
            {"title", pull.title},
            {"state", pull.open ? "open" : "closed"},
            {"head", {{"ref", pull.headBranch}, {"sha", pull.headCommit}, {"repo", repository}}},
            {"base", {{"ref", "main"}, {"sha", data_.heads.at("main")}, {"repo", repository}}},
            {"updated_at", formatTime(pull.changedAt)}};
}

Json FakeForge::commitsJson(std::string hash) const {
    Json all = Json::array();
    for (; data_.commits.contains(hash); hash = data_.commits.at(hash).second) {
        const auto& [message, parent] = data_.commits.at(hash);
        const std::string link = "https://forge.test/otter/shop/commit/" + hash;
        all.push_back(kind_ == "gitlab"
                          ? Json{{"id", hash},
                                 {"message", message},
                                 {"author_name", "Ana"},
                                 {"web_url", link},
                                 {"parent_ids", Json::array({parent})}}
                          : Json{{"sha", hash},
                                 {"commit", {{"message", message}, {"author", {{"name", "Ana"}}}}},
                                 {"html_url", link},
                                 {"parents", Json::array({{{"sha", parent}}})}});
    }
    return all;
}

http::Response FakeForge::answer(const http::Request& request) {
    http::Response response = route(request);
    if (request.method == "GET" && response.status == 200) {
        const std::string etag = fmt::format("W/\"{:x}\"", std::hash<std::string>()(response.body));
        response.headers["ETag"] = etag;
        if (request.header("if-none-match") == etag) {
            response = {304, "", {{"ETag", etag}}};
        }
    }
    data_.spent += response.status == 304 && kind_ == "github" ? 0 : 1;
    return response;
}

http::Response FakeForge::route(const http::Request& request) {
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
        return {200, dump({{"id", 7}, {"default_branch", data_.defaultBranch}})};
    }
    const QUrlQuery query(QUrl(request.target.c_str()));
    const std::string pulls = repository + (kind_ == "github" ? "/pulls" : "/merge_requests");
    Json open = Json::array();
    for (const auto& [number, pull] : data_.pulls) {
        if (path == fmt::format("{}/{}", pulls, number)) {
            return {200, dump(pullJson(pull))};
        }
        if (pull.open && !data_.unlisted.contains(pull.branch())) {
            open.push_back(pullJson(pull));
        }
    }
    if (path == pulls) {
        return {200, dump(open)};
    }
    if (path == repository + (kind_ == "github" ? "/commits" : "/repository/commits")) {
        return {200, dump(commitsJson(
                         query.queryItemValue(kind_ == "github" ? "sha" : "ref_name").toStdString()))};
    }
    for (const auto& [end, results] : data_.ci) {
        if (path.ends_with("/commits/" + end)) {
            return {200, dump(results)};
        }
    }
    if (const std::size_t at = path.find("/compare"); at != std::string::npos) {
        const QStringList ends = kind_ == "github"
                                     ? QString(path.substr(at + 9).c_str()).split("...")
                                     : QStringList{query.queryItemValue("from"), query.queryItemValue("to")};
        const Json base = commitsJson(ends.front().toStdString());
        Json ahead = Json::array();
        std::ranges::copy_if(commitsJson(ends.back().toStdString()), std::back_inserter(ahead),
                             [&](const Json& each) { return std::ranges::count(base, each) == 0; });
        return {200, dump({{"commits", ahead}})};
    }
    if (path == branches) {
        return list(query.queryItemValue("page").toInt());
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
