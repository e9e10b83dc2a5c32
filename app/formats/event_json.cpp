#include "app/formats/event_json.h"

#include "app/formats/json_writer.h"
#include "models/core/base/commits.h"

#include <QString>

namespace headgate {

namespace {

void writeData(JsonWriter& out, const Event& event) {
    using enum EventType;
    if (event.type == RolloutHalted || event.type == RolloutDone) {
        out("rollout", event.rollout);
        out("app", OrNull{event.app});
        out("commit", OrNull{event.commit});
        out("message", OrNull{event.message}, "Why it has halted");
        return;
    }
    out("site", event.site);
    out("team", event.team);
    out("app", OrNull{event.app});
    out("branch", event.branch);
    out("production", event.production);
    out("url", OrNull{event.url});
    if (event.type >= InstanceClaimed) {
        out("expires_at", event.expiresAt, "When its trial ends, or ended");
        return;
    }
    out("build", event.build);
    out("commit", OrNull{event.commit});
    if (event.type == DeploymentJudged) {
        out("verdict", event.result, "good, bad or unknown");
    } else {
        out("action", event.action);
        out("source", event.source);
        out("state", event.result, "success, error, cancelled or skipped");
    }
    out("message", OrNull{event.message});
}

void writeEvent(JsonWriter& out, const Event& event) {
    out("type", nameOf(event.type));
    out("timestamp", event.at);
    out.object("data", [&](JsonWriter& data) {
        if (event.type != EventType::Test) {
            writeData(data, event);
        }
    });
}

} // namespace

Json toJson(const Event& event) {
    return JsonWriter::values([&](JsonWriter& out) { writeEvent(out, event); });
}

Json schemaOfEvent(EventType type) {
    Json schema = JsonWriter::schema([&](JsonWriter& out) { writeEvent(out, {type}); });
    schema["properties"]["type"]["const"] = nameOf(type);
    return schema;
}

std::string describe(const Event& event) {
    if (event.type == EventType::ProductionFailing) {
        return fmt::format("{} is failing in production ({}). {}", event.site, label(event.build),
                           event.message);
    }
    return event.type == EventType::ProductionRecovered
               ? fmt::format("{} has recovered: {} deployed {}.", event.site, label(event.build),
                             shortCommit(event.commit, "it"))
               : "This is a test.";
}

std::string chatMessageOf(const std::string& environment, const std::string& text) {
    // Slack reads <…> as a link or a mention, and others read a bare @channel.
    const QString plain =
        QString::fromStdString(
            fmt::format("Headgate{}: {}", environment.empty() ? "" : " (" + environment + ")", text))
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('@', QStringLiteral("@\u200b"));
    return dump({{"text", plain.toStdString()}, {"mrkdwn", false}});
}

} // namespace headgate
