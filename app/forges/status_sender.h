#pragma once

#include "app/forges/forge_link.h"
#include "models/core/commands/forge_commands.h"

#include <deque>
#include <set>

namespace headgate {

/// Sends one forge its commit statuses, one at a time and at its pace. A status that changes while it waits
/// keeps its place, and only its newest form is sent.
class StatusSender {
public:
    StatusSender(ForgeLink& link, std::function<void(StatusSent)> tell)
        : link_(link), tell_(std::move(tell)) {}

    /// Follows a change of a row.
    void note(const CommitStatus& status);
    /// Sends one, if one is due.
    void advance();

private:
    struct Waiting {
        CommitStatus status;
        Duration due{};
        int failures = 0;
        int outages = 0;
    };

    void answered(const CommitStatus& sent, const ForgeAnswer<void>& answer);
    void drop(Id<CommitStatus> id);

    ForgeLink& link_;
    std::function<void(StatusSent)> tell_;
    std::map<Id<CommitStatus>, Waiting> waiting_;
    std::set<std::pair<Duration, Id<CommitStatus>>> line_;
    std::deque<Duration> sentAt_; ///< Within the last hour.
    bool sending_ = false;
};

} // namespace headgate
