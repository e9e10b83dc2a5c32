#include "app/store/log_store.h"

#include "app/store/codec.h"
#include "app/store/queries.h"
#include "models/ports/retention.h"

#include <QByteArray>

namespace headgate {

void LogStore::transact(bool final, const std::function<void()>& write) {
    link_.use([&](Connection& connection) {
        // What a crash of the server loses is still in its file, and is stored again.
        connection.script(final ? "BEGIN" : "BEGIN; SET LOCAL synchronous_commit = off");
        write();
        connection.script("COMMIT");
    });
}

LogStore::Extent LogStore::open(LogId log) {
    Extent extent;
    link_.use([&](Connection& connection) {
        connection.runPrepared(query("log_open"), with(log.build, log.attempt),
                               [&](auto fields) { decodeRow(fields, extent.length, extent.received); });
    });
    return extent;
}

void LogStore::append(LogId log, std::int64_t start, std::string_view bytes, std::int64_t received) {
    constexpr std::size_t pieceBytes = std::size_t{64} << 10U;
    constexpr int quickest = 1;
    for (std::size_t at = 0; at < bytes.size(); at += pieceBytes) {
        const std::string_view piece = bytes.substr(at, pieceBytes);
        const std::string packed =
            qCompress(QByteArray(piece.data(), std::ssize(piece)), quickest).toBase64().toStdString();
        link_.use([&](Connection& connection) {
            connection.runPrepared(query("log_append"),
                                   with(log.build, log.attempt, start + static_cast<std::int64_t>(at),
                                        std::ssize(piece), packed, received));
        });
    }
}

void LogStore::trim(LogId log) {
    link_.use([&](Connection& connection) {
        connection.run(query("log_trim"),
                       with(log.build, log.attempt, std::int64_t{logHeadBytes}, std::int64_t{logTailBytes}));
    });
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
