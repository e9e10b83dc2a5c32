#include "app/service/alert_poster.h"

#include "app/formats/event_json.h"
#include "app/formats/json.h"
#include "app/net/client/classification.h"
#include "models/core/state/limits.h"
#include "models/ports/keychain.h"

#include <spdlog/spdlog.h>

namespace headgate {

namespace {

WebReply post(const std::string& url, const std::string& environment, const std::string& text) {
    return sendAndWait(
        {.url = url, .body = QByteArray::fromStdString(chatMessageOf(environment, text)), .patience = 10s});
}

/// Without the reply's words, which could repeat the secret address.
std::string complaintOf(const WebReply& reply) {
    return fmt::format("The chat did not take the message: {}.", reply.status == 0
                                                                     ? "no answer from its address"
                                                                     : fmt::format("HTTP {}", reply.status));
}

} // namespace

Result<> postToChat(const std::string& url, const std::string& text) {
    const WebReply reply = post(url, "", text);
    return reply.ok() ? Result<>() : fail({Fault::Unavailable, complaintOf(reply)});
}

void AlertPoster::finish() {
    {
        const std::scoped_lock lock(mutex_);
        finishing_ = true;
    }
    finished_.notify_all();
    worker_.stop();
}

void AlertPoster::updated(const std::shared_ptr<const Update>& update, const State& /*state*/) {
    // With a full disk, reads succeed between the writes that fail.
    if (firstLost_ && Clock::now() - lastLost_ > 2s) {
        firstLost_.reset();
        if (std::exchange(outageTold_, false)) {
            worker_.post([this] { deliver("The database answers again."); });
        }
    }
    for (const Alert& alert : update->changes.of<Alert>()) {
        if (alert.live() && alert.raisedAt && !alert.posted) {
            worker_.post([this, id = alert.id] { offer(id); });
        }
    }
}

void AlertPoster::lost(const std::string& why) {
    lastLost_ = Clock::now();
    firstLost_ = firstLost_.value_or(lastLost_);
    if (lastLost_ - *firstLost_ >= outage_ && !std::exchange(outageTold_, true)) {
        worker_.post([this, why] { deliver("No build starts, and requests are refused. " + why); });
    }
}

Result<std::string> AlertPoster::chatAddress() {
    const SecretSource source = config_().alertUrl;
    auto url = secrets_.read(source, alertKey);
    if (!url && source != Config().alertUrl) {
        spdlog::warn("{}", url.error().message);
    }
    return url;
}

void AlertPoster::offer(Id<Alert> alert) {
    if (chatAddress()) {
        operations_->execute({TakeAlert{alert}, Actor::scheduler(), [this](const Result<Receipt>& taken) {
                                  if (taken) {
                                      worker_.post([this, text = taken->summary] { deliver(text); });
                                  }
                              }});
    }
}

void AlertPoster::deliver(const std::string& text) {
    constexpr int mostTries = 20;
    constexpr int mostTriesInDoubt = 3; // An alert that comes twice is better than none, within reason.
    const auto url = chatAddress();
    if (!url) {
        return;
    }
    const std::string environment = config_().environment;
    for (int tries = 1;; ++tries) {
        const WebReply reply = post(*url, environment, text);
        if (reply.ok()) {
            return;
        }
        const bool mayPass = reply.neverSent || reply.status == 429 || reply.status == 503;
        const bool inDoubt = Classification::of(reply).kind == Report::Kind::InDoubt;
        const Duration pause =
            std::clamp<Duration>(reply.retryAfter.value_or(backOff(tries, 1s, 1min)), 1s, 1h);
        std::unique_lock lock(mutex_);
        if (tries >= (mayPass   ? mostTries
                      : inDoubt ? mostTriesInDoubt
                                : 1) ||
            finished_.wait_for(lock, pause, [this] { return finishing_; })) {
            spdlog::error("An alert was not sent. {}", complaintOf(reply));
            return;
        }
    }
}

} // namespace headgate
