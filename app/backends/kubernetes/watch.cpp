#include "app/backends/kubernetes/watch.h"

#include "app/backends/kubernetes/yaml_file.h"

namespace headgate::kubernetes {

Watch::Watch(ClusterClient& client, std::string selection, const DriverTimings& timings, Heard heard)
    : client_(client), selection_(std::move(selection)), timings_(timings), heard_(std::move(heard)) {
    again_.setSingleShot(true);
    again_.callOnTimeout([this] { open(); });
    open();
}

void Watch::renewIfSilent() {
    if (current() && !again_.isActive() && silentAt_.hasExpired()) {
        // Unlike a watch, a list must be answered, so it shows a server that has fallen silent altogether.
        if (constexpr int mostInARow = 4; ++renewals_ % mostInARow == 0) {
            version_.clear();
        }
        open();
    }
}

void Watch::open() {
    silentAt_.setRemainingTime(timings_.patience);
    constexpr auto lasts = 5min; // So that a dead connection is noticed also while no build is in progress.
    unread_.clear();
    if (version_.empty()) {
        stream_ = client_.stream(
            {.url = selection_, .patience = 2 * timings_.patience},
            [this](const QByteArray& bytes) { unread_ += bytes; },
            [this](const WebReply& reply) { listed(reply); });
        return;
    }
    stream_ = client_.stream(
        {.url = fmt::format("{}&watch=1&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}",
                            selection_, lasts / 1s, version_),
         .patience = lasts + timings_.patience},
        [this](const QByteArray& bytes) { take(bytes); }, [this](const WebReply& reply) { ended(reply); });
}

void Watch::tell(const Json& object, bool gone) {
    if (gone) {
        known_.erase(textAt(object, "/metadata/uid"));
    } else {
        known_[textAt(object, "/metadata/uid")] = {{"metadata",
                                                    {{"name", at(object, "/metadata/name")},
                                                     {"uid", at(object, "/metadata/uid")},
                                                     {"labels", at(object, "/metadata/labels")}}}};
    }
    heard_(object, gone);
}

void Watch::listed(const WebReply& reply) {
    const Json list = jsonOf(std::exchange(unread_, {}));
    if (!reply.ok() || textAt(list, "/metadata/resourceVersion").empty()) {
        ended(reply.ok() ? WebReply{.problem = "the answer is not that of Kubernetes"} : reply);
        return;
    }
    auto gone = known_;
    for (const Json& object : listAt(list, "/items")) {
        gone.erase(textAt(object, "/metadata/uid"));
    }
    for (const auto& [uid, object] : gone) {
        tell(object, true);
    }
    for (const Json& object : listAt(list, "/items")) {
        tell(object, false);
    }
    version_ = textAt(list, "/metadata/resourceVersion");
    everListed_ = true;
    failures_ =
        words_.starts_with("HTTP 403") && words_.find("cannot watch") != std::string::npos ? failures_ : 0;
    again_.start(0ms);
}

void Watch::take(const QByteArray& bytes) {
    renewals_ = 0;
    silentAt_.setRemainingTime(timings_.patience);
    unread_ += bytes;
    for (qsizetype end = 0; (end = unread_.indexOf('\n')) >= 0; unread_.remove(0, end + 1)) {
        const Json event = jsonOf(unread_.left(end));
        const std::string type = textAt(event, "/type");
        if (type.empty() || type == "ERROR" ||
            version_.empty()) { // Too old a version, as a rule. The server now ends the watch.
            version_.clear();
            continue;
        }
        version_ = textAt(event, "/object/metadata/resourceVersion");
        failures_ = 0;
        words_.clear();
        if (type != "BOOKMARK") {
            tell(at(event, "/object"), type == "DELETED");
        }
    }
}

void Watch::ended(const WebReply& reply) {
    if (!reply.ok()) { // A list also shows when it works again, which a quiet watch would not.
        version_.clear();
        words_ = reply.words();
        ++failures_;
    }
    again_.start(std::max(backOff(failures_, timings_.retry, 10 * timings_.retry),
                          std::min<Duration>(reply.retryAfter.value_or(0ms), 1min)));
}

} // namespace headgate::kubernetes
