#include "app/backends/lagoon/lagoon_client.h"

#include "app/import/cells.h"

#include <QJsonDocument>

namespace headgate::lagoon {

namespace {

std::string textOf(const QJsonValue& value) {
    return plainLine(value.toString().toStdString(), 255);
}

std::optional<Time> timeOf(const QJsonValue& value) {
    return DateReader().read(textOf(value)).value_or(std::nullopt);
}

/// Lagoon's errors have no codes, so they are told apart by their words.
Answer errorAnswer(const QString& said) {
    const auto says = [&](const char* words) {
        return said.contains(QLatin1String(words), Qt::CaseInsensitive);
    };
    Answer answer{{Report::Kind::PlatformTrouble}, {}, plainLine(withoutSecrets(said.toStdString()))};
    if (said.startsWith("Skipped:") || says("have been disabled") || says("restricted") ||
        says("exceed the configured limit") || says("Project already exists")) {
        answer.kind = Report::Kind::BuildRefused;
    } else if (!says("fetch failed")) {
        answer.unclear = true;
        answer.unknownError = !says("Unauthorized");
    }
    return answer;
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
        return {Classification::of(reply), {}, reply.words(), reply.retryAfter};
    }
    const QJsonObject json = QJsonDocument::fromJson(reply.body).object();
    const QJsonValue result = json["data"]["result"];
    const QString said = result.toString();
    if (said.startsWith("Error:") || said.startsWith("Skipped:")) {
        return errorAnswer(said);
    }
    // A list may come with errors about a few of its members, and is still the answer.
    if (const QJsonValue error = json["errors"][0];
        error.isObject() && (result.isNull() || result.isUndefined())) {
        return errorAnswer(error["message"].toString());
    }
    return result.isUndefined()
               ? Answer{{Report::Kind::InDoubt}, {}, "the answer is not Lagoon's; check the address"}
               : Answer{{Report::Kind::Accepted}, result};
}

void Client::configure(const BackendConfig& config) {
    config_ = config;
    bearer_.configure(config);
}

void Client::call(const char* operation, const QJsonObject& variables, Done done) {
    const bool changes = std::string_view(operation).starts_with("mutation");
    if (config_.watchOnly && changes) {
        done({{Report::Kind::PlatformTrouble}, {}, "this back end only watches"});
        return;
    }
    const QJsonObject body{{"query", operation}, {"variables", variables}};
    bearer_.send({.url = config_.url,
                  .body = QJsonDocument(body).toJson(QJsonDocument::Compact),
                  .patience = patience_,
                  .stillAllowed = [this, changes] { return !changes || maySend(); }},
                 [done = std::move(done)](const WebReply& reply) { done(Answer::from(reply)); });
}

Result<QJsonValue> Client::ask(const char* operation) {
    const auto answer = waitFor<Answer>([&](auto done) { call(operation, {}, done); });
    if (!answer.hasData()) {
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
