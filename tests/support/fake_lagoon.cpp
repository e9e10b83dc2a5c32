#include "tests/support/fake_lagoon.h"

namespace headgate {

namespace {

http::Response result(const Json& value) {
    return {200, dump({{"data", {{"result", value}}}})};
}

/// Errors come inside a 200.
http::Response error(const std::string& message) {
    return {200, dump({{"errors", {{{"message", message}}}}, {"data", {{"result", nullptr}}}})};
}

std::string nameOf(const FakeLagoon::Deployment& deployment) {
    return fmt::format("lagoon-build-{}", deployment.id);
}

Json jsonOf(const FakeLagoon::Deployment& d) {
    return {{"id", d.id},
            {"name", nameOf(d)},
            {"status", d.status},
            {"buildStep", d.status == "running" ? Json("imageBuild") : Json()},
            {"uiLink", "https://lagoon.test/" + nameOf(d)},
            {"bulkName", d.mark.empty() ? Json() : Json(d.mark)},
            {"completed", d.status == "complete" ? Json("2026-02-03 04:05:06") : Json()},
            {"environment",
             {{"name", d.environment},
              {"route", fmt::format("https://{}.{}.example.org", d.environment, d.project)},
              {"project", {{"name", d.project}}}}}};
}

} // namespace

http::Response FakeLagoon::answer(const http::Request& request) {
    if (request.header("authorization") != "Bearer " + data_.token) {
        return {401, R"({"errors":[{"message":"Token Expired"}]})"};
    }
    const Json body = Json::parse(request.body);
    const QString query = QString::fromStdString(body["query"]);
    const std::string operation = query.section(' ', 1, 1).section('(', 0, 0).toStdString();
    for (const std::string& failing : {operation, std::string()}) {
        if (data_.errors.contains(failing)) {
            return error(data_.errors.at(failing));
        }
    }
    if (query.startsWith("mutation")) {
        return operation.starts_with("Deploy") || operation == "Redeploy"
                   ? deploy(body["variables"]["input"])
                   : change(operation, body["variables"]["input"]);
    }
    if (operation == "Project" && !data_.projects.contains(body["variables"]["name"])) {
        return result(nullptr);
    }
    return result(read(operation, body["variables"]));
}

Json FakeLagoon::projectJson(const std::string& name) const {
    Json project{{"name", name},
                 {"created", "2025-01-02 03:04:05"},
                 {"productionEnvironment", "main"},
                 {"branches", data_.branchRules.contains(name) ? data_.branchRules.at(name) : "true"},
                 {"pullrequests", "true"},
                 {"gitUrl", data_.gitUrls.contains(name) ? data_.gitUrls.at(name) : ""},
                 {"deployTargetConfigs", Json::array()},
                 {"environments", Json::array()}};
    for (const std::string& rule :
         data_.targetRules.contains(name) ? data_.targetRules.at(name) : Strings{}) {
        project["deployTargetConfigs"].push_back({{"branches", rule}, {"pullrequests", "true"}});
    }
    for (const std::string& environment : data_.projects.at(name)) {
        Json deployments = Json::array();
        for (const Deployment& deployment : data_.deployments) {
            if (deployment.project == name && deployment.environment == environment) {
                deployments.insert(deployments.begin(), jsonOf(deployment));
            }
        }
        project["environments"].push_back(
            {{"name", environment},
             {"deployType", environment.starts_with("pr-") ? "pullrequest" : "branch"},
             {"environmentType", data_.ofTypeProduction.contains(environment) ? "production" : "development"},
             {"deployments", deployments}});
    }
    project["existing"] = project["environments"];
    return project;
}

Json FakeLagoon::read(const std::string& operation, const Json& variables) {
    if (operation == "Project") {
        const Json project = projectJson(variables["name"]);
        // An environment goes only some time after its deletion was answered.
        for (const auto& [name, environment] : std::exchange(data_.deleting, {})) {
            data_.projects.at(name).erase(environment);
        }
        return project;
    }
    if (operation == "Log") {
        return {{"buildLog", "The log of " + variables["input"]["name"].get<std::string>()}};
    }
    Json list = Json::array();
    if (operation == "Projects") {
        for (const auto& [name, environments] : data_.projects) {
            list.push_back(projectJson(name));
        }
        return list;
    }
    for (const Deployment& deployment : data_.deployments) {
        if (operation == "One" && variables["input"]["name"] == nameOf(deployment)) {
            return jsonOf(deployment);
        }
        if (std::set<std::string>{"new", "pending", "queued", "running"}.contains(deployment.status)) {
            list.push_back(jsonOf(deployment));
        }
    }
    return operation == "One" ? Json() : list;
}

http::Response FakeLagoon::deploy(const Json& input) {
    const bool latest = input.contains("environment");
    const std::string project = (latest ? input["environment"] : input)["project"]["name"];
    const std::string branch =
        input.contains("number")
            ? "pr-" + dump(input["number"])
            : (latest ? input["environment"]["name"] : input["branchName"]).get<std::string>();
    std::optional<Mishap> mishap;
    if (!data_.mishaps.empty()) {
        mishap = data_.mishaps.front();
        data_.mishaps.pop_front();
    }
    if (mishap == Mishap::Busy) {
        return {429, "slow down", {{"Retry-After", "1"}}};
    }
    if (mishap == Mishap::RequestLost || mishap == Mishap::ServerError) {
        return {mishap == Mishap::ServerError ? 502 : 0};
    }
    if (!data_.projects.contains(project)) {
        return error("Unauthorized");
    }
    if (branch.starts_with("unmatched")) {
        return result("Skipped: configured regex '^main$' does not match branchname '" + branch + "'");
    }
    if (branch == "disabled") {
        return error("Deployments have been disabled for this project");
    }
    if (branch == "limit") {
        return error("'limit' would exceed the configured limit of 2 development environments");
    }
    if (branch == "over-limit") { // As from Lagoon 2.33 on.
        return error("Error deploying over-limit: unable to create deploy task: deployment would exceed "
                     "development limit");
    }
    data_.projects.at(project).insert(branch);
    const Deployment& made = data_.deployments.emplace_back(
        Deployment{static_cast<int>(data_.deployments.size()) + 1, project, branch,
                   input.value("bulkName", ""), input.value("branchRef", ""), data_.firstStatus});
    if (mishap == Mishap::ErrorAfterStart) {
        return error("Lock wait timeout exceeded; try restarting transaction");
    }
    return mishap == Mishap::ReplyLost ? http::Response{0}
                                       : result(input.value("returnData", false) ? nameOf(made) : "success");
}

http::Response FakeLagoon::change(const std::string& operation, const Json& input) {
    if (operation == "AddProject") {
        if (!input.contains("kubernetes") || !data_.projects.try_emplace(input["name"]).second) {
            return error(input.contains("kubernetes") ? "Error creating project. Project already exists"
                                                      : "Must provide keycloak or openshift field");
        }
        data_.gitUrls[input["name"]] = input["gitUrl"];
        return result({{"name", input["name"]}});
    }
    if (operation == "DeleteEnvironment") {
        data_.deleting.emplace(input["project"], input["name"]);
    } else if (operation == "DeleteProject") {
        if (!data_.projects.at(input["project"]).empty()) {
            return error(
                "Unable to delete project, there are existing environments that need to be removed first");
        }
        data_.projects.erase(input["project"]);
    }
    return result("success"); // For a cancellation that only means "requested".
}

} // namespace headgate
