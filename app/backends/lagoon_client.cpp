#include "app/backends/lagoon_client.h"

#include "app/files/cells.h"

#include <QJsonDocument>

namespace headgate::lagoon {

namespace {

std::string textOf(const QJsonValue& value) {
    return plainLine(value.toString().toStdString(), 255);
}

std::optional<Time> timeOf(const QJsonValue& value) {
    return DateReader().read(textOf(value)).value_or(std::nullopt);
}

} // namespace

Deployment Deployment::from(const QJsonValue& json) {
    return {json["id"].toInt(),
            textOf(json["name"]),
            foldCase(textOf(json["status"])),
            textOf(json["bulkName"]),
            textOf(json["environment"]["project"]["name"]),
            textOf(json["environment"]["name"])};
}

Answer Answer::from(const WebReply& reply) {
    if (!reply.ok()) {
        // Only a 400 is about the request itself. A wrong address or token must not fail every waiting build.
        return {reply.inDoubt()       ? Kind::InDoubt
                : reply.status == 400 ? Kind::Declined
                                      : Kind::Refused,
                {},
                reply.words(),
                reply.retryAfter};
    }
    const QJsonObject json = QJsonDocument::fromJson(reply.body).object();
    const QJsonValue result = json["data"]["result"];
    const QString said = result.toString();
    if (said.startsWith("Error:") || said.startsWith("Skipped:")) {
        return {Kind::Declined, {}, plainLine(withoutCredentials(said.toStdString()))};
    }
    // A list may come with errors about a few of its members, and is still the answer.
    if (const QJsonValue error = json["errors"][0];
        error.isObject() && (result.isNull() || result.isUndefined())) {
        return {Kind::Declined, {}, plainLine(withoutCredentials(error["message"].toString().toStdString()))};
    }
    return result.isUndefined() ? Answer{Kind::InDoubt, {}, "the answer is not Lagoon's; check the address"}
                                : Answer{Kind::Data, result};
}

void Client::configure(const BackendConfig& config) {
    config_ = config;
    bearer_.configure(config);
}

void Client::call(const char* operation, const QJsonObject& variables, Done done, QDeadlineTimer sendBy) {
    if (config_.watchOnly && std::string_view(operation).starts_with("mutation")) {
        done({Answer::Kind::Refused, {}, "this back end only watches"});
        return;
    }
    const QJsonObject body{{"query", operation}, {"variables", variables}};
    bearer_.send(
        {.url = config_.url,
         .body = QJsonDocument(body).toJson(QJsonDocument::Compact),
         .patience = patience_},
        [done = std::move(done)](const WebReply& reply) { done(Answer::from(reply)); }, sendBy);
}

Result<QJsonValue> Client::ask(const char* operation) {
    const auto answer = waitFor<Answer>([&](auto done) { call(operation, {}, done); });
    if (answer.kind != Answer::Kind::Data) {
        return fail(Fault::Unavailable, "Lagoon at {} did not answer as it should: {}", config_.url,
                    answer.words);
    }
    return answer.result;
}

Import importOf(const QJsonArray& projects, const std::string& backend, const std::string& app) {
    ImportSites sites;
    ImportInstances instances{.backend = backend};
    for (const QJsonValue project : projects) {
        const int line = static_cast<int>(sites.rows.size()) + 1;
        const std::string branch = textOf(project["productionEnvironment"]);
        sites.rows.push_back({line, {.name = textOf(project["name"]), .backend = backend}});
        auto& instance = instances.rows.emplace_back(
            ImportInstances::Row{.line = line,
                                 .name = textOf(project["name"]),
                                 .app = app,
                                 .branch = branch.empty() ? std::nullopt : std::optional(branch),
                                 .createdAt = timeOf(project["created"])});
        for (const QJsonValue environment : project["environments"].toArray()) {
            for (const QJsonValue deployment : environment["deployments"].toArray()) {
                if (textOf(environment["name"]) == branch && textOf(deployment["status"]) == "complete") {
                    instance.lastDeployedAt =
                        std::max(instance.lastDeployedAt, timeOf(deployment["completed"]));
                }
            }
        }
    }
    return app.empty() ? Import{std::move(sites)} : Import{std::move(instances)};
}

} // namespace headgate::lagoon
