#include "app/forges/status_sender.h"

#include "models/core/state/limits.h"

namespace headgate {

void StatusSender::note(const CommitStatus& status) {
    if (status.delivered) {
        drop(status.id);
    } else if (const auto [entry, isNew] = waiting_.try_emplace(status.id, Waiting{status, link_.now()});
               isNew) {
        line_.emplace(entry->second.due, status.id);
    } else {
        entry->second.status = status;
    }
}

void StatusSender::drop(Id<CommitStatus> id) {
    if (const auto entry = waiting_.extract(id)) {
        line_.erase({entry.mapped().due, id});
    }
}

void StatusSender::advance() {
    const Duration now = link_.now();
    while (!sentAt_.empty() && now - sentAt_.front() >= 1h) {
        sentAt_.pop_front();
    }
    if (sending_ || line_.empty() || line_.begin()->first > now || link_.resting() ||
        sentAt_.size() >= link_.pace.writesAnHour ||
        (!sentAt_.empty() && now - sentAt_.back() < link_.pace.betweenWrites)) {
        return;
    }
    const CommitStatus status = waiting_.at(line_.begin()->second).status;
    sentAt_.push_back(now);
    sending_ = true;
    if (const auto path = pathOnForge(link_.config, status.repository)) {
        link_.client->postStatus(
            *path, status, [this, status](const ForgeAnswer<void>& answer) { answered(status, answer); });
    } else {
        answered(status,
                 tl::unexpected(ForgeFault{ForgeFault::Kind::Refused, "that is no repository's name"}));
    }
}

void StatusSender::answered(const CommitStatus& sent, const ForgeAnswer<void>& answer) {
    constexpr int mostTries = 8;
    sending_ = false;
    const std::string what = "post commit statuses to " + sent.repository;
    if (answer) {
        link_.noteSuccess(what);
    } else {
        link_.noteFault(what, answer.error());
    }
    const auto entry = waiting_.find(sent.id);
    if (entry == waiting_.end()) {
        return;
    }
    Waiting& waiting = entry->second;
    // While the forge or the repository is down, a status waits however long that takes.
    waiting.failures += int{!answer && answer.error().kind == ForgeFault::Kind::Passing};
    waiting.outages += int{!answer && answer.error().kind == ForgeFault::Kind::Failing};
    if (!answer && answer.error().kind != ForgeFault::Kind::Refused && waiting.failures < mostTries) {
        line_.erase({waiting.due, sent.id});
        line_.emplace(waiting.due = link_.now() + std::max(backOff(waiting.failures * 2, 1s, 1h),
                                                           backOff(waiting.outages, 1s, 1min)),
                      sent.id);
    } else if (waiting.status.revision == sent.revision) {
        tell_({sent.id, sent.revision});
        drop(sent.id);
    }
}

} // namespace headgate
