#include "app/backends/kubernetes/pod_log.h"

#include <QTimer>

namespace headgate::kubernetes {

bool PodLog::advance(bool podEnded, bool podGone) {
    if (finished_) {
        return true;
    }
    if ((podEnded || podGone) && !giveUp_) {
        giveUp_.emplace(2 * timings_.patience);
        nextTry_ = {};
        reachedEnd_ = reachedEnd_ && (podGone || !endCounts_.hasExpired());
    }
    constexpr int mostFailures = 4;
    if (giveUp_ && !streaming_ && reachedEnd_) {
        finish("");
    } else if (giveUp_ &&
               (giveUp_->hasExpired() || (!streaming_ && (podGone || failures_ >= mostFailures)))) {
        finish("\n[Headgate: the rest of the log could not be read. " + trouble_ + "]\n");
    } else if (!streaming_ && nextTry_.hasExpired()) {
        open(podEnded);
    }
    return finished_;
}

void PodLog::open(bool podEnded) {
    streaming_ = true;
    reachedEnd_ = false;
    failures_ = podEnded ? failures_ : 0;
    lines_.beginStream();
    const auto take = [this](const QByteArray& bytes) {
        log_.add(masker_.add(lines_.take({bytes.constData(), static_cast<std::size_t>(bytes.size())})));
    };
    std::string url = path_ + "&follow=true&timestamps=true";
    if (const std::string since = lines_.latestSecond(); !since.empty()) {
        url += "&sinceTime=" + QByteArray::fromStdString(since).toPercentEncoding().toStdString();
    }
    stream_ = client_.stream({.url = url, .patience = 24h}, take, [this](const WebReply& reply) {
        streaming_ = false;
        endCounts_.setRemainingTime(timings_.retry / 2);
        reachedEnd_ = reply.ok();
        failures_ += reply.ok() ? 0 : 1;
        trouble_ = reply.ok() ? "" : reply.words();
        nextTry_.setRemainingTime(giveUp_ ? timings_.retry : timings_.poll);
    });
}

void PodLog::finish(const std::string& remark) {
    stream_.reset();
    log_.add(masker_.finish());
    log_.add(remark);
    log_.finish();
    finished_ = true;
}

} // namespace headgate::kubernetes
