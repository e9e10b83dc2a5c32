#pragma once

#include "models/core/insight/views.h"
#include "models/ports/history.h"
#include "models/ports/usage.h"

namespace headgate {

std::string buildsAsCsv(const std::vector<BuildView>& builds);

std::string usageAsCsv(const std::vector<UsageRow>& rows, UsageBy by);

/// The report of an incident: its cause, who waited, who did what and why, and what followed. Every figure
/// comes from the builds' own times.
struct Timeline {
    struct Peak {
        std::string_view name;
        int value = 0;
        Time at;
    };

    Time from;
    Time to;
    Duration step{};
    std::vector<Peak> peaks;
    std::vector<AuditEntry> entries; ///< Oldest first.
    std::vector<Alert> alerts;
    std::vector<LoadStep> load;
    std::vector<SiteWaits> waits;
    std::vector<UsageRow> usage; ///< By site.

    static Timeline gather(History& history, Time from, Time to);

    [[nodiscard]] std::string markdown() const;
    [[nodiscard]] std::string csv() const;
};

} // namespace headgate
