#pragma once

#include "models/core/insight/views.h"
#include "models/ports/history.h"

namespace headgate {

std::string buildsAsCsv(const std::vector<BuildView>& builds);

/// What happened in a span of time: who did what and why, the alerts, and the peaks.
struct Timeline {
    struct Peak {
        std::string_view name;
        int value = 0;
        Time at;
    };

    Time from;
    Time to;
    std::vector<Peak> peaks;
    std::vector<AuditEntry> entries; ///< Oldest first.

    static Timeline gather(History& history, Time from, Time to);

    [[nodiscard]] std::string markdown() const;
    [[nodiscard]] std::string csv() const;
};

} // namespace headgate
