#include "app/store/log_store.h"

#include "app/store/codec.h"
#include "app/store/queries.h"
#include "models/ports/retention.h"

#include <QByteArray>

namespace headgate {

namespace {

void addAppend(Trip& trip, LogId log, const LogStore::Addition& addition) {
    constexpr std::size_t pieceBytes = std::size_t{64} << 10U;
    constexpr int quickest = 1;
    ArrayText ends;
    ArrayText lengths;
    ArrayText data;
    std::int64_t end = addition.start;
    for (std::size_t at = 0; at < addition.bytes.size(); at += pieceBytes) {
        const std::string_view piece = std::string_view(addition.bytes).substr(at, pieceBytes);
        ends.add(end += std::ssize(piece));
        lengths.add(std::ssize(piece));
        data.add(qCompress(QByteArray(piece.data(), std::ssize(piece)), quickest).toBase64().toStdString());
    }
    trip.add(query("log_append"),
             with(log.build, log.attempt, log.tag, addition.start, end, addition.received,
                  std::move(ends).finish(), std::move(lengths).finish(), std::move(data).finish()));
}

} // namespace

std::map<LogId, LogStore::Extent> LogStore::write(const std::map<LogId, Addition>& additions, bool durably) {
    ArrayText builds;
    ArrayText attempts;
    ArrayText tags;
    for (const auto& [log, addition] : additions) {
        builds.add(log.build);
        attempts.add(log.attempt);
        tags.add(log.tag);
    }
    std::map<LogId, Extent> extents;
    Trip trip = Trip()
                    .command("BEGIN")
                    .command("SET LOCAL plan_cache_mode = force_generic_plan")
                    .command("SET LOCAL enable_seqscan = off");
    if (!durably) { // What a crash of the server loses is still in its file, and is stored again.
        trip.command("SET LOCAL synchronous_commit = off");
    }
    trip.add(query("logs_open"),
             with(std::move(builds).finish(), std::move(attempts).finish(), std::move(tags).finish()),
             [&](auto fields) {
                 LogId log;
                 Extent extent;
                 decodeRow(fields, log.build, log.attempt, log.tag, extent.length, extent.received);
                 extents.emplace(log, extent);
             });
    for (const auto& [log, addition] : additions) {
        if (!addition.bytes.empty()) {
            addAppend(trip, log, addition);
        }
        if (addition.trim) {
            trip.add(query("log_trim"),
                     with(log.build, log.attempt, std::int64_t{logHeadBytes}, std::int64_t{logTailBytes}));
        }
    }
    link_.use([&](Connection& connection) { connection.run(trip.command("COMMIT")); });
    return extents;
}

bool LogStore::pruneLogs(std::int64_t mostBytes) {
    bool more = false;
    link_.use([&](Connection& connection) {
        connection.run(query("logs_prune"), with(mostBytes, retention::logs),
                       [&](auto fields) { decodeRow(fields, more); });
    });
    return more;
}

bool LogStore::pruneBuilds(int days) {
    bool more = false;
    link_.use([&](Connection& connection) {
        connection.run(query("builds_prune"), with(days), [&](auto fields) { decodeRow(fields, more); });
    });
    return more;
}

} // namespace headgate
