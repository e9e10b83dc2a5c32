#include "app/store/postgres_history.h"

#include "app/store/queries.h"
#include "app/store/row_io.h"
#include "models/core/base/text.h"
#include "models/ports/store.h"

#include <QByteArray>

namespace headgate {
namespace {

std::string searchTerm(std::string_view text) {
    return foldCase(plainLine(trimmed(text)));
}

EndedBuild endedBuildOf(std::span<const SqlValue> fields) {
    EndedBuild build;
    decodeRow(fields, build.id, build.site, build.siteName, build.branch, build.commit, build.backend,
              build.inputs, build.startedAt, build.finishedAt, build.cause, build.message);
    return build;
}

} // namespace

Parameters parametersOf(const BuildQuery& query) {
    const BuildFilter& filter = query.filter;
    return with(filter.site, filter.state, filter.sourceNames(), searchTerm(filter.text), query.before,
                query.limit, filter.sites, filter.from, filter.until, filter.phase == BuildFilter::Phase::Ran,
                filter.submitter, filter.readsLogs, filter.phase == BuildFilter::Phase::Slow);
}

void PostgresHistory::run(const std::string& sql, const Parameters& parameters, const RowReader& read) {
    std::unique_ptr<Connection> connection;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
        connection = std::move(idle_.back());
        idle_.pop_back();
    }
    // An idle connection may have died unnoticed, with a restart of the server. That is no reason to fail a
    // read.
    try {
        if (connection) {
            connection->run(sql, parameters, read);
        }
    } catch (const StoreError&) {
        connection.reset();
    }
    if (!connection) {
        connection = database_.connect();
        connection->run(sql, parameters, read);
    }
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(connection));
}

template <class Row>
std::vector<Row> PostgresHistory::select(const std::string& name, const Parameters& parameters) {
    std::vector<Row> rows;
    run(query(name), parameters, into(rows));
    // Alerts are read for the incident report, which is made to be passed on.
    if (!std::is_same_v<Row, Build>) {
        removeLogLines(rows);
    }
    return rows;
}

std::vector<Build> PostgresHistory::selectBuilds(const std::string& name, const Parameters& parameters) {
    std::vector<Build> builds = select<Build>(name, parameters);
    const auto quotesLog = [](const Build& build) {
        return build.message.str().find(beforeLogLine) != std::string::npos;
    };
    if (std::ranges::any_of(builds, quotesLog) && !canReadLogs()) {
        removeLogLines(builds);
    }
    std::vector<SiteId> sites;
    std::ranges::transform(builds, std::back_inserter(sites), &Build::site);
    std::map<SiteId, std::string> names;
    run(query("site_names"), with(sites),
        [&](auto fields) { names.emplace(Codec<SiteId>::decode(*fields[0]), *fields[1]); });
    for (Build& build : builds) {
        build.siteName = names[build.site];
    }
    return builds;
}

std::optional<SiteId> PostgresHistory::siteNamed(const std::string& name) {
    std::optional<SiteId> id;
    run(query("site_retired_named"), with(searchTerm(name)), [&](auto fields) { decodeRow(fields, id); });
    return id;
}

std::vector<InstanceView> PostgresHistory::removedInstances() {
    std::vector<InstanceView> views;
    run(query("instances_removed"), {}, [&](std::span<const SqlValue> fields) {
        std::vector<Instance> one;
        into(one)(fields);
        InstanceView& view = views.emplace_back(InstanceView{one.front()});
        decodeRow(fields.last(2), view.name, view.app);
    });
    return views;
}

std::optional<Build> PostgresHistory::build(BuildId id) {
    const auto builds = selectBuilds("builds_by_id", with(std::vector{id}));
    return builds.empty() ? std::nullopt : std::optional(builds.front());
}

std::vector<Build> PostgresHistory::finishedBuilds(const BuildQuery& query) {
    return query.filter.mayMatchFinished() ? selectBuilds("builds_finished", parametersOf(query))
                                           : std::vector<Build>();
}

int PostgresHistory::countFinished(const BuildQuery& wanted) {
    int count = 0;
    const std::string& list = query("builds_finished");
    if (wanted.filter.mayMatchFinished()) {
        run("SELECT count(*) FROM (" + list.substr(0, list.rfind(';')) + ") listed", parametersOf(wanted),
            [&](auto fields) { decodeRow(fields, count); });
    }
    return count;
}

std::vector<Build> PostgresHistory::buildsDuring(Time from, Time to, int limit) {
    return selectBuilds("builds_during", with(from, to, limit));
}

std::vector<UsageRow> PostgresHistory::usage(Time from, Time to) {
    std::vector<UsageRow> rows;
    run(query("usage"), with(from, to), [&](auto fields) {
        UsageRow& row = rows.emplace_back();
        decodeRow(fields, row.name, row.source, row.builds, row.failed, row.builderTime, row.waited,
                  row.longestWait, row.site, row.givenTeam, row.app);
    });
    return rows;
}

std::vector<TimeShare> PostgresHistory::timeShares(Time from, Time to, Duration step,
                                                   const std::map<SiteId, int>& groups) {
    ArrayText sites;
    ArrayText numbers;
    for (const auto& [site, group] : groups) {
        sites.add(site);
        numbers.add(group);
    }
    std::vector<TimeShare> shares;
    run(query("time_shares"), with(from, to, step, std::move(sites).finish(), std::move(numbers).finish()),
        [&](auto fields) {
            TimeShare& share = shares.emplace_back();
            decodeRow(fields, share.at, share.group, share.builderTime);
        });
    return shares;
}

std::vector<LoadStep> PostgresHistory::load(Time from, Time to, Duration step) {
    std::vector<LoadStep> steps;
    run(query("load_steps"), with(from, to, step), [&](auto fields) {
        LoadStep& each = steps.emplace_back();
        decodeRow(fields, each.at, each.peakInProgress, each.peakWaiting, each.inProgress, each.waiting);
    });
    return steps;
}

std::vector<SiteWaits> PostgresHistory::waits(Time from, Time to) {
    std::vector<SiteWaits> sites;
    run(query("site_waits"), with(from, to, BuildFilter{.bulk = true}.sourceNames()), [&](auto fields) {
        SiteWaits& site = sites.emplace_back();
        decodeRow(fields, site.site, site.builds, site.longest, site.longestSince);
    });
    return sites;
}

std::vector<Alert> PostgresHistory::alerts(Time from, Time to) {
    return select<Alert>("alerts_during", with(from, to));
}

std::vector<Request> PostgresHistory::requests(BuildId build) {
    return select<Request>("requests_of_build", with(build));
}

bool PostgresHistory::canReadLogs() {
    bool allowed = false;
    run(query("logs_allowed"), {}, [&](auto fields) { decodeRow(fields, allowed); });
    return allowed;
}

Result<LogPiece> PostgresHistory::log(LogId log, std::int64_t offset, std::int64_t enough) {
    if (!canReadLogs()) {
        return fail(Fault::Forbidden, "This database user may not read logs. Its owner allows that with "
                                      "headgate roles grant USER --role viewer --logs.");
    }
    std::optional<LogPiece> piece;
    run(query("log_read"), with(log.build, log.attempt, offset, enough), [&](auto fields) {
        LogPiece& read = piece ? *piece : piece.emplace(LogPiece{.next = offset});
        if (!fields[0]) {
            return;
        }
        const auto start = Codec<std::int64_t>::decode(*fields[0]);
        const QByteArray bytes =
            qUncompress(QByteArray::fromBase64({fields[1]->data(), std::ssize(*fields[1])}));
        read.text +=
            start > read.next ? fmt::format("\n[Headgate: {} bytes left out.]\n", start - read.next) : "";
        read.text += bytes.mid(std::max<std::int64_t>(0, read.next - start)).toStdString();
        read.next = std::max<std::int64_t>(read.next, start + bytes.size());
    });
    return piece ? Result<LogPiece>(*piece) : fail(Fault::NotFound, "No log is stored.");
}

std::vector<AuditEntry> PostgresHistory::audit(const AuditQuery& query) {
    return select<AuditEntry>("audit_page",
                              with(query.from, query.to, searchTerm(query.text), query.before, query.limit));
}

std::vector<PassRun> PostgresHistory::passRuns(bool idleToo, int limit) {
    return select<PassRun>("pass_runs_latest", with(idleToo, limit));
}

std::vector<Sample> PostgresHistory::samples(std::optional<SiteId> site, Time from, Duration step) {
    std::vector<Sample> samples;
    run(query("samples_since"), with(site.value_or(SiteId{}), from, step), [&](auto fields) {
        Sample& sample = samples.emplace_back(Sample{.site = site});
        decodeRow(fields, sample.at, sample.inProgress, sample.queued, sample.pending, sample.cap,
                  sample.waitSeconds);
    });
    return samples;
}

std::vector<Delivery> PostgresHistory::deliveries(const DeliveryQuery& query) {
    return select<Delivery>("deliveries_latest", with(query.limit, query.repository, searchTerm(query.text)));
}

FailureHistory PostgresHistory::failures(Time since) {
    FailureHistory history;
    run(query("failures_since"), with(since, FailureHistory::mostFailures, int{Cause::sitesThatSpread}),
        [&](auto fields) { history.failures.push_back(endedBuildOf(fields)); });
    if (!canReadLogs()) {
        std::ranges::for_each(history.failures, removeLogLine, &EndedBuild::message);
    }
    ArrayText causes;
    ArrayText firsts;
    ArrayText lasts;
    for (const FailureHistory::Span& span : history.spansToCompare()) {
        history.successes[span.cause];
        causes.add(span.cause);
        firsts.add(span.first);
        lasts.add(span.last);
    }
    run(query("successes_within"),
        with(std::move(causes).finish(), std::move(firsts).finish(), std::move(lasts).finish()),
        [&](auto fields) {
            EndedBuild success = endedBuildOf(fields);
            history.successes[success.cause].push_back(std::move(success));
        });
    return history;
}

CommitHistory PostgresHistory::ofCommit(const std::string& hash) {
    CommitHistory history{.deliveries = select<Delivery>("deliveries_of_commit", with(hash)),
                          .requests =
                              select<Request>("requests_of_commit", with(hash, CommitHistory::mostRequests)),
                          .refusals = select<Delivery>("deliveries_refused", {})};
    std::ranges::reverse(history.deliveries);
    std::ranges::reverse(history.requests);
    std::vector<BuildId> ids;
    std::ranges::transform(history.requests, std::back_inserter(ids), &Request::build);
    for (Build& build : selectBuilds("builds_by_id", with(ids))) {
        history.builds.emplace(build.id, std::move(build));
    }
    return history;
}

HandoverHistory PostgresHistory::handover(Time now, Duration span) {
    constexpr int oneMore = HandoverHistory::mostListed + 1;
    return {
        select<AuditEntry>("notes_since", with(now - std::max(span, HandoverHistory::notesLast), oneMore)),
        select<AuditEntry>("changes_by_people", with(now - span, 2 * oneMore))};
}

std::vector<TrendStep> PostgresHistory::trend(Time from, Time to, Duration step) {
    std::vector<TrendStep> steps;
    run(query("trend_steps"), with(from, to, step), [&](auto fields) {
        TrendStep& each = steps.emplace_back();
        decodeRow(fields, each.at, each.builds, each.failed, each.deploys, each.builderTime, each.pushes,
                  each.untilLive);
    });
    return steps;
}

std::string PostgresHistory::successfulLogBefore(const Build& build) {
    std::optional<LogId> found;
    run(query("last_successful_log"), with(build.site, build.branch, build.id, build.action),
        [&](auto fields) {
            found.emplace();
            decodeRow(fields, found->build, found->attempt);
        });
    return found ? log(*found, 0, mostLogBytes).value_or(LogPiece{}).text : "";
}

std::vector<EventBatch> PostgresHistory::events(std::int64_t after) {
    return select<EventBatch>("events_after", with(after));
}

std::vector<PastRequest> PostgresHistory::pastRequests(Time since) {
    std::vector<PastRequest> requests;
    run(query("requests_served"), with(since), [&](auto fields) {
        PastRequest& request = requests.emplace_back();
        decodeRow(fields, request.site, request.branch, request.source, request.at, request.duration,
                  request.waited);
    });
    return requests;
}

std::map<SiteId, std::vector<Duration>> PostgresHistory::durations() {
    std::map<SiteId, std::vector<Duration>> durations;
    run(query("builds_durations"), {}, [&](auto fields) {
        durations[Codec<SiteId>::decode(*fields[0])].push_back(Codec<Duration>::decode(*fields[1]));
    });
    return durations;
}

RecentBySite PostgresHistory::recent(Time since) {
    RecentBySite result;
    run(query("builds_recent"), with(since), [&](auto fields) {
        std::optional<SiteId> site;
        Recent recent;
        decodeRow(fields, site, recent.finished, recent.failed, recent.medianWait, recent.p95Wait,
                  recent.medianToLive, recent.p95ToLive);
        (site ? result.sites[*site] : result.all) = recent;
    });
    return result;
}

} // namespace headgate
