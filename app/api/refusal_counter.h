#pragma once

#include "app/api/webhooks.h"
#include "models/core/commands/incident_commands.h"

#include <QDeadlineTimer>

#include <map>
#include <mutex>

namespace headgate::http {

/// Counts refused webhooks. Anyone can send those, so each forge's count is stored at most once a minute. Any
/// thread may call it.
class RefusalCounter {
public:
    void note(WebhookKind forge, const std::string& why) {
        const std::scoped_lock lock(mutex_);
        RefusedWebhooks& counted = counts_[forge].first;
        counted = {std::string(nameOf(forge)), counted.count + 1, why};
    }

    /// Returns the counts that are to be stored now, and begins them anew.
    std::vector<RefusedWebhooks> takeDue() {
        const std::scoped_lock lock(mutex_);
        std::vector<RefusedWebhooks> due;
        for (auto& [forge, entry] : counts_) {
            if (auto& [counted, next] = entry; counted.count > 0 && next.hasExpired()) {
                due.push_back(std::exchange(counted, {}));
                next.setRemainingTime(1min);
            }
        }
        return due;
    }

private:
    std::mutex mutex_;
    std::map<WebhookKind, std::pair<RefusedWebhooks, QDeadlineTimer>> counts_;
};

} // namespace headgate::http
