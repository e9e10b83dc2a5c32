#pragma once

#include "models/core/selection.h"

namespace headgate {

/// Lists come newest first, a page at a time: `before` is the last id of the previous page.
struct BuildQuery {
    BuildFilter filter; ///< Its text is looked for among the latest 200,000 builds.
    std::optional<BuildId> before;
    int limit = 500;
};

struct AuditQuery {
    std::optional<Time> from;
    std::optional<Time> to;
    std::string text;
    std::optional<AuditId> before;
    int limit = 500;
};

/// Of the builds that finished lately.
struct Recent {
    int finished = 0;
    int failed = 0;
    std::optional<Duration> medianWait;
    std::optional<Duration> p95Wait;
};

struct RecentBySite {
    Recent all;
    std::map<SiteId, Recent> sites;
};

/// Reads of the past, on a connection of their own so that they never delay scheduling. One thread at a
/// time; any call may throw StoreError.
class History {
public:
    virtual ~History() = default;

    virtual std::optional<Build> build(BuildId id) = 0;
    virtual std::vector<Build> finishedBuilds(const BuildQuery& query) = 0;

    /// The latest 100 of the requests that a build serves.
    virtual std::vector<Request> requests(BuildId build) = 0;
    virtual std::vector<AuditEntry> audit(const AuditQuery& query) = 0;
    virtual std::vector<PassRun> passRuns(bool idleToo, int limit) = 0;

    /// Oldest first, beginning with the sample in force at `from`. Samples within one `step` are merged
    /// into their peaks.
    virtual std::vector<Sample> samples(std::optional<SiteId> site, Time from, Duration step) = 0;
    virtual RecentBySite recent(Time since) = 0;
};

} // namespace headgate
