#pragma once

#include "models/core/commands/selection.h"
#include "models/core/insight/views.h"
#include "models/ports/logs.h"
#include "models/simulation/trace.h"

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

/// A request, with how long the build that served it ran.
struct PastRequest {
    std::string site;
    std::string branch;
    Source source = Source::Manual;
    Time at;
    Duration duration{};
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
    /// At least `enough` bytes if it has them, in whole stored pieces. NotFound if none is stored, and
    /// Forbidden without the right.
    virtual Result<LogPiece> log(LogId log, std::int64_t offset, std::int64_t enough) = 0;
    virtual std::vector<AuditEntry> audit(const AuditQuery& query) = 0;
    virtual std::vector<PassRun> passRuns(bool idleToo, int limit) = 0;

    virtual std::vector<Delivery> deliveries(int limit) = 0;

    /// The deploy requests since a time whose builds ran to an end; oldest first, the latest million at most.
    virtual std::vector<PastRequest> pastRequests(Time since) = 0;

    /// How long the latest few builds of each site took.
    virtual std::map<SiteId, std::vector<Duration>> durations() = 0;

    /// Oldest first, beginning with the sample in force at `from`. Samples within one `step` are merged
    /// into their peaks.
    virtual std::vector<Sample> samples(std::optional<SiteId> site, Time from, Duration step) = 0;
    virtual RecentBySite recent(Time since) = 0;
    /// The id of the latest site of this name, also if it has been removed.
    virtual std::optional<SiteId> siteNamed(const std::string& name) = 0;
    virtual std::vector<InstanceView> removedInstances() = 0;
};

/// The recorded past, to be replayed.
inline Trace traceOf(const std::vector<PastRequest>& requests) {
    Trace trace;
    for (const PastRequest& request : requests) {
        trace.add(request.site, request.branch, request.at, request.duration, request.source);
    }
    return trace;
}

} // namespace headgate
