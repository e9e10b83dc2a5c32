#include "app/host/alert_poster.h"

#include "app/backends/web_client.h"
#include "app/files/json.h"

#include <spdlog/spdlog.h>

#include <thread>

namespace headgate {

Result<> postToChat(const std::string& url, const std::string& text) {
    // Slack reads <…> as a link or a mention, and others read a bare @channel.
    const QString plain = QString::fromStdString(text)
                              .replace('&', "&amp;")
                              .replace('<', "&lt;")
                              .replace('>', "&gt;")
                              .replace('@', QStringLiteral("@\u200b"));
    const WebRequest request{
        .url = url,
        .body = QByteArray::fromStdString(dump({{"text", plain.toStdString()}, {"mrkdwn", false}})),
        .patience = 10s};
    WebReply reply = sendAndWait(request);
    // Only what certainly did not arrive is sent again.
    for (Duration pause = 1s; reply.refused() && pause <= 4s; pause *= 2) {
        std::this_thread::sleep_for(pause);
        reply = sendAndWait(request);
    }
    if (!reply.ok()) {
        return fail(Fault::Unavailable, "The chat did not take the message: {}.",
                    reply.status == 0 ? "no answer from its address" : fmt::format("HTTP {}", reply.status));
    }
    return {};
}

void AlertPoster::updated(const std::shared_ptr<const Update>& update) {
    for (const Alert& alert : update->changes.of<Alert>()) {
        if (alert.live() && alert.raisedAt && !alert.posted) {
            worker_.post([this, id = alert.id] { offer(id); });
        }
    }
}

void AlertPoster::offer(Id<Alert> alert) {
    const Config config = config_();
    const auto url = secrets_.read(config.alertUrl, alertKey);
    if (!url) {
        if (config.alertUrl != Config().alertUrl) {
            spdlog::warn("{}", url.error().message);
        }
        return;
    }
    const std::string sender =
        config.environment.empty() ? "Headgate" : fmt::format("Headgate ({})", config.environment);
    operations_->execute(
        {TakeAlert{alert}, Actor::scheduler(), [this, url = *url, sender](const Result<Receipt>& taken) {
             if (taken) {
                 worker_.post([url, text = sender + ": " + taken->summary] {
                     if (const auto posted = postToChat(url, text); !posted) {
                         spdlog::error("An alert was not sent. {}", posted.error().message);
                     }
                 });
             }
         }});
}

} // namespace headgate
