#include "app/backends/lagoon/lagoon_client.h"

#include "app/import/dates.h"
#include "app/os/text_file.h"
#include "models/core/base/names.h"
#include "models/core/base/patterns.h"
#include "models/core/base/repository_name.h"

namespace headgate::lagoon {

namespace {

std::string textOf(const JsonValue& value) {
    return plainLine(value.text(), 255);
}

std::optional<Time> timeOf(const JsonValue& value) {
    return DateReader().read(textOf(value)).value_or(std::nullopt);
}

constexpr std::string_view noBranch = "/^$/";

/// One pattern for a project's `branches` or `pullrequests`, each true, false or a regular expression. Unset,
/// it counts as true. Those of its deploy targets, if it has any, replace its own.
std::string patternOfRules(const JsonValue& project, const char* kind) {
    const std::vector<JsonValue> targets = project["deployTargetConfigs"].items();
    std::vector<std::string> choices;
    for (const JsonValue& holder : targets.empty() ? std::vector{project} : targets) {
        const std::string rule = holder[kind].text();
        if (rule.empty() || rule == "true") {
            return "";
        }
        if (rule != "false") {
            choices.push_back(targets.size() > 1 ? "(?:" + rule + ')' : rule);
        }
    }
    return choices.empty() ? std::string(noBranch) : fmt::format("/{}/", fmt::join(choices, "|"));
}

/// Lagoon deploys a push to an environment that exists, whatever the rules say.
std::vector<std::string> branchesOf(const JsonValue& project) {
    std::vector patterns{patternOfRules(project, "branches")};
    if (patterns.front().empty()) {
        return {};
    }
    for (const JsonValue& environment : project["existing"].items()) {
        if (const std::string name = textOf(environment["name"]);
            foldCase(environment["deployType"].text()) != "pullrequest" && checkBranch(name) &&
            !fits(patterns.front(), name)) {
            patterns.push_back(name);
        }
    }
    return patterns;
}

SiteFields siteOf(const JsonValue& project, const std::string& backend) {
    const std::string address = project["gitUrl"].text();
    const std::string titles = patternOfRules(project, "pullrequests");
    const bool previews = titles != noBranch;
    return {.name = textOf(project["name"]),
            .backend = backend,
            .branches = branchesOf(project),
            .repository = RepositoryName::parse(address) ? std::optional(address) : std::nullopt,
            .pushes = project["deploymentsDisabled"].integer() != 1,
            .production = textOf(project["productionEnvironment"]),
            .standby = textOf(project["standbyProductionEnvironment"]),
            .previews = previews,
            .previewTitles = previews ? titles : ""};
}

/// Lagoon's errors have no codes, so they are told apart by their words.
Answer errorAnswer(const QString& said) {
    const auto says = [&](const char* words) {
        return said.contains(QLatin1String(words), Qt::CaseInsensitive);
    };
    Answer answer{{Report::Kind::PlatformTrouble},
                  {},
                  plainLine(withoutSecrets(said.section("privateKey", 0, 0).toStdString()))};
    static constexpr std::array lasting{
        // From 2.33 on.
        "exceed development limit", "exceed production limit", "exceed environment quota",
        "didn't match regex pattern for project", "didn't match pullrequest title regex pattern for project",
        "deployments disabled for project", "deployment not allowed on deploytarget",
        "environments must be on same deploytarget",
        // Before it.
        "have been disabled", "restricted", "exceed the configured limit",
        // Of a new project.
        "Project already exists", "would exceed this organizations project quota"};
    if (said.startsWith("Skipped:") || std::ranges::any_of(lasting, says)) {
        answer.kind = Report::Kind::BuildRefused;
    } else if (!says("fetch failed")) {
        answer.unclear = true;
        answer.unknownError = !says("Unauthorized");
    }
    return answer;
}

} // namespace

Deployment Deployment::from(const JsonValue& json) {
    return {static_cast<int>(json["id"].integer().value_or(0)),
            textOf(json["name"]),
            foldCase(textOf(json["status"])),
            textOf(json["bulkName"]),
            textOf(json["environment"]["project"]["name"]),
            textOf(json["environment"]["name"]),
            textOf(json["buildStep"]),
            json["uiLink"].text(),
            json["environment"]["route"].text()};
}

Answer Answer::from(const WebReply& reply) {
    if (!reply.ok()) {
        return {Classification::of(reply),
                {},
                reply.words().substr(0, reply.words().find("privateKey")),
                reply.retryAfter};
    }
    const JsonValue json = reply.json();
    const JsonValue result = json["data"]["result"];
    const QString said = QString::fromStdString(result.text());
    if (said.startsWith("Error:") || said.startsWith("Skipped:")) {
        return errorAnswer(said);
    }
    // A list may come with errors about a few of its members, and is still the answer.
    if (const JsonValue error = json["errors"].at(0); error.isObject() && result.isNull()) {
        return errorAnswer(QString::fromStdString(error["message"].text()));
    }
    return !result.exists()
               ? Answer{{Report::Kind::InDoubt}, {}, "the answer is not Lagoon's; check the address"}
               : Answer{{Report::Kind::Accepted}, result};
}

void Client::configure(const ServiceConfig& config) {
    config_ = config;
    bearer_.configure(config.token(), backendKey(config.name));
}

void Client::call(const char* operation, const Json& variables, Done done) {
    const bool changes = std::string_view(operation).starts_with("mutation");
    if (config_.flag("watch_only") && changes) {
        done({{Report::Kind::PlatformTrouble}, {}, "this back end only watches"});
        return;
    }
    const Json body{{"query", operation}, {"variables", variables.is_null() ? Json::object() : variables}};
    bearer_.send({.url = config_.text("url"),
                  .body = QByteArray::fromStdString(dump(body)),
                  .patience = patience_,
                  .stillAllowed = [this, changes] { return !changes || maySend(); }},
                 [done = std::move(done)](const WebReply& reply) { done(Answer::from(reply)); });
}

Result<std::string> Client::deployKey() const {
    const std::string file = config_.text("deploy_key_file");
    return file.empty() ? std::string() : readTextFile(folder_ / file, 1);
}

Result<JsonValue> Client::ask(const char* operation) {
    const auto answer = waitFor<Answer>([&](auto done) { call(operation, {}, done); });
    if (!answer.hasData()) {
        return fail(Fault::Unavailable, "Lagoon at {} did not answer as it should: {}", config_.text("url"),
                    answer.words);
    }
    return answer.result;
}

Import importOf(const JsonValue& projects, const std::string& backend, const std::string& app) {
    ImportSites sites;
    ImportInstances instances{.backend = backend};
    for (const JsonValue& project : projects.items()) {
        const int line = static_cast<int>(sites.rows.size()) + 1;
        const std::string branch = textOf(project["productionEnvironment"]);
        sites.rows.push_back({line, siteOf(project, backend)});
        auto& instance = instances.rows.emplace_back(
            ImportInstances::Row{.line = line,
                                 .name = textOf(project["name"]),
                                 .app = app,
                                 .branch = branch.empty() ? std::nullopt : std::optional(branch),
                                 .createdAt = timeOf(project["created"]),
                                 .repository = sites.rows.back().site.repository});
        for (const JsonValue& environment : project["environments"].items()) {
            for (const JsonValue& deployment : environment["deployments"].items()) {
                if (textOf(environment["name"]) == branch && textOf(deployment["status"]) == "complete") {
                    instance.lastDeployedAt =
                        std::max(instance.lastDeployedAt, timeOf(deployment["completed"]));
                }
            }
        }
    }
    return app.empty() ? Import{std::move(sites),
                                {"Lagoon removes a deleted branch's environment. For a site to do so, give "
                                 "it the teardown pattern * (\"Destroy once deleted\" in the console)."}}
                       : Import{std::move(instances)};
}

} // namespace headgate::lagoon
