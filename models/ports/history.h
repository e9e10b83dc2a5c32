#pragma once

#include "models/core/base/text.h"
#include "models/core/commands/selection.h"
#include "models/core/insight/cause_views.h"
#include "models/core/insight/commit_ways.h"
#include "models/core/insight/handover.h"
#include "models/core/insight/views.h"
#include "models/ports/logs.h"
#include "models/ports/usage.h"
#include "models/simulation/simulation_result.h"
#include "models/simulation/trace.h"

namespace headgate {

/// Lists come newest first, a page at a time: `before` is the last id of the previous page.
struct BuildQuery {
    BuildFilter filter; ///< Its text, and slow builds, are looked for among the latest 200,000.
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

struct DeliveryQuery {
    int limit = 500;
    std::optional<Id<Repository>> repository;
    std::string text; ///< Part of its repository, branch, commit, verdict or result.
};

/// Of the builds that finished lately.
struct Recent {
    int finished = 0;
    int failed = 0;
    std::optional<Duration> medianWait;
    std::optional<Duration> p95Wait;
    /// From the request to the end, of those that a push asked for and that succeeded.
    std::optional<Duration> medianToLive;
    std::optional<Duration> p95ToLive;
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
    std::optional<Duration> duration; ///< None if that is no deploy, never started, or has not ended.
    Duration waited{};
};

/// The load within one step of time, from the builds' own times.
struct LoadStep {
    Time at;
    int peakInProgress = 0;
    int peakWaiting = 0;
    int inProgress = 0; ///< As the step ends.
    int waiting = 0;
};

/// How long one site's builds waited within a span, counted from their requests. Bulk work is left out.
struct SiteWaits {
    std::string site;
    std::int64_t builds = 0;
    Duration longest{};
    Time longestSince;
};

/// The builder time of some sites within one step, for builds that ended in it.
struct TimeShare {
    Time at;
    int group = 0;
    Duration builderTime{};
};

/// Reads of the past, on connections of their own so that they never delay scheduling, nor each other.
/// Callable from any thread; any call may throw StoreError.
class History {
public:
    virtual ~History() = default;

    virtual std::optional<Build> build(BuildId id) = 0;
    virtual std::vector<Build> finishedBuilds(const BuildQuery& query) = 0;

    /// Up to the query's limit.
    virtual int countFinished(const BuildQuery& query) = 0;
    /// The finished builds that waited or ran within a span, and ended within two days of it; the latest
    /// first.
    virtual std::vector<Build> buildsDuring(Time from, Time to, int limit) = 0;
    /// By site and source.
    virtual std::vector<UsageRow> usage(Time from, Time to) = 0;
    /// `groups` numbers some sites from 1. All others are of group 0.
    virtual std::vector<TimeShare> timeShares(Time from, Time to, Duration step,
                                              const std::map<SiteId, int>& groups) = 0;
    /// Only the steps in which something changed, and the first.
    virtual std::vector<LoadStep> load(Time from, Time to, Duration step) = 0;
    /// The longest first.
    virtual std::vector<SiteWaits> waits(Time from, Time to) = 0;
    /// Those that were raised, and lasted into a span; oldest first.
    virtual std::vector<Alert> alerts(Time from, Time to) = 0;
    /// The latest 100 of the requests that a build serves.
    virtual std::vector<Request> requests(BuildId build) = 0;
    /// At least `enough` bytes if it has them, in whole stored pieces. NotFound if none is stored, and
    /// Forbidden without the right.
    virtual Result<LogPiece> log(LogId log, std::int64_t offset, std::int64_t enough) = 0;
    virtual std::vector<AuditEntry> audit(const AuditQuery& query) = 0;
    virtual std::vector<PassRun> passRuns(bool idleToo, int limit) = 0;

    virtual std::vector<Delivery> deliveries(const DeliveryQuery& query) = 0;

    virtual FailureHistory failures(Time since) = 0;
    /// `hash` is what parseHash() gives.
    virtual CommitHistory ofCommit(const std::string& hash) = 0;
    virtual HandoverHistory handover(Time now, Duration span) = 0;
    /// Only the steps in which a build ended.
    virtual std::vector<TrendStep> trend(Time from, Time to, Duration step) = 0;

    /// The log of the last build like this one that succeeded before it. It is empty if none is stored.
    virtual std::string successfulLogBefore(const Build& build) = 0;
    /// The next few thousand events after this number, oldest first. The first batch may begin before it.
    virtual std::vector<EventBatch> events(std::int64_t after) = 0;

    /// The requests since a time; oldest first, the latest million at most.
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
    std::array<std::vector<Duration>, 2> waits;
    for (const PastRequest& request : requests) {
        if (request.duration) {
            trace.add(request.site, request.branch, request.at, *request.duration, request.source);
            waits.at(gateOf(request.source) ? 1 : 0).push_back(request.waited);
        }
    }
    if (!waits[0].empty()) {
        const Waits real = Waits::of(waits[0]);
        trace.notes.push_back(fmt::format("In reality people waited {} on average, and 95 % at most {}.",
                                          describe(real.mean), describe(real.p95)));
    }
    if (!waits[1].empty()) {
        trace.notes.push_back(fmt::format("The real p95 of bulk work was {}; the replay has none of the "
                                          "drains and Start nows that hurried it.",
                                          describe(Waits::of(waits[1]).p95)));
    }
    if (const std::size_t leftOut = requests.size() - trace.items().size(); leftOut > 0) {
        trace.notes.push_back(fmt::format("Left out {} of {}: not deploys, never started, or not ended.",
                                          leftOut, counted(requests.size(), "request")));
    }
    return trace;
}

} // namespace headgate
