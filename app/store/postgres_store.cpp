#include "app/store/postgres_store.h"

#include "app/store/journal_head.h"
#include "app/store/migrate.h"
#include "app/store/queries.h"
#include "app/store/relay_codec.h"
#include "app/store/row_io.h"
#include "app/store/row_reads.h"
#include "models/ports/retention.h"

#include <fmt/format.h>

#include <poll.h>
#include <pwd.h>
#include <sys/eventfd.h>

namespace headgate {
namespace {

/// A standby that waited longer on a silent connection could not replace a dead leader within 10 s.
constexpr Duration patienceWithHead = 4s;

/// Unlike the steady clock, this one goes on while a laptop sleeps.
std::chrono::nanoseconds timeSinceBoot() {
    timespec time{};
    ::clock_gettime(CLOCK_BOOTTIME, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// libpqxx starts a pipeline with a query of its own, which must end before an isolation level is chosen.
Trip beginningToRead() {
    return Trip().command("BEGIN").command("COMMIT").command(
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
}

std::string loginName() {
    const passwd* account = ::getpwuid(::geteuid());
    return account ? account->pw_name : std::to_string(::geteuid());
}

} // namespace

PostgresStore::PostgresStore(Database database)
    : link_(std::move(database), [this](Connection& connection) { openSession(connection); }),
      wakeUp_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void PostgresStore::openSession(Connection& connection) {
    transaction_ = {};
    const auto began = timeSinceBoot();
    connection.listen("headgate");
    roundTrip_ = timeSinceBoot() - began;
    std::string database;
    connection.script(query("writer_settings"),
                      [&](auto fields) { decodeRow(fields, server_, database, canReadLogs_); });
    if (const std::filesystem::path& folder = link_.database().lastSeenFolder(); !folder.empty()) {
        // Without the timeline, which a fail-over changes. With the address, because a copy of a database
        // that is used beside the original must not make the original look as if it had lost commits.
        lastSeen_ = {folder, fmt::format("{} {} {}", addressOf(link_.database().connectionString()), database,
                                         server_.substr(0, server_.rfind('/')))};
        remembered_ = lastSeen_.read();
    }
}

Identity PostgresStore::identity() {
    Identity identity;
    link_.use([&](Connection& connection) {
        connection.script(query("identity"), [&](auto fields) {
            decodeRow(fields, identity.database, identity.user, identity.canOperate, identity.canReadLogs);
        });
        if (identity.canOperate) {
            connection.script(query("callback_key"),
                              [&](auto fields) { decodeRow(fields, identity.callbackKey); });
        }
    });
    // The embedded cluster has one role. Its folder's permissions are what authenticates a user.
    if (link_.database().isEmbedded()) {
        identity.user = loginName();
    }
    return identity;
}

Update PostgresStore::read(const Bookmark& reader) {
    return readWithoutLock(reader, {});
}

Update PostgresStore::readExcerpt(const Excerpt& excerpt) {
    return readWithoutLock({}, excerpt);
}

Update PostgresStore::readWithoutLock(const Bookmark& reader, const Excerpt& excerpt) {
    Update read = link_.use([&](Connection& connection) {
        takeNotifications(connection);
        JournalHead head(reader, remembered_, server_);
        if (reader.loaded) {
            Trip look;
            head.addTo(look);
            const auto began = timeSinceBoot();
            connection.run(look, patienceWithHead);
            roundTrip_ = std::min(roundTrip_, timeSinceBoot() - began);
        }
        // The head is read again with the rows. If yet another table has changed by then, so are they.
        for (std::vector<std::string> tables; reader.loaded && !head.update().snapshot;) {
            if (tables = head.changedTables(); tables.empty()) {
                return noted(head.update(), reader);
            }
            Changes changes;
            Trip trip = beginningToRead();
            head.addTo(trip);
            addJournalReads(trip, tables, reader.loaded->sequence, changes);
            connection.run(trip.command("COMMIT"));
            if (Update update = head.update(); !update.snapshot && head.changedTables() == tables) {
                update.changes = std::move(changes);
                return noted(std::move(update), reader);
            }
        }
        Trip trip = beginningToRead();
        head.addTo(trip);
        connection.run(trip);
        Update update = noted(head.update(), reader);
        update.snapshot = true;
        update.changes = readSnapshot(connection, excerpt);
        connection.script("COMMIT");
        return update;
    });
    if (!canReadLogs_) {
        forEach(read.changes.batches, [](auto& batch) { removeLogLines(batch.rows); });
    }
    return read;
}

Update PostgresStore::lock(const Bookmark& reader) {
    return link_.use([&](Connection& connection) {
        takeNotifications(connection);
        JournalHead head(reader, remembered_, server_);
        // The head is read in a statement of its own, so that its clock and lease are from after any wait.
        Trip trip =
            Trip().command("BEGIN").command("SET LOCAL headgate.may_write = true").add(query("head_lock"));
        head.addTo(trip);
        connection.run(trip);
        transaction_ = {.open = true};
        Update update = noted(head.update(), reader);
        if (update.snapshot) {
            update.changes = readSnapshot(connection, {});
        } else {
            Trip rows;
            addJournalReads(rows, head.changedTables(), reader.loaded->sequence, update.changes);
            connection.run(rows);
        }
        return update;
    });
}

Update PostgresStore::noted(Update update, const Bookmark& reader) {
    othersHaveWritten_ = false;
    lease_ = update.lease;
    highestSeen_ = std::max(reader.seen.sequence, remembered_.sequence);
    if (update.continuity != Continuity::WentBack && update.position.sequence != remembered_.sequence) {
        lastSeen_.advanceTo(remembered_ = update.position);
    }
    noteAnswer(update.position, update.now);
    return update;
}

void PostgresStore::noteAnswer(Position position, Time now) {
    position_ = position;
    clockOffset_ = now.time_since_epoch() - timeSinceBoot();
}

Time PostgresStore::estimatedNow() const {
    return Time(std::chrono::floor<Duration>(timeSinceBoot() + clockOffset_));
}

bool PostgresStore::takeNotifications(Connection& connection) {
    const bool notified = connection.takeNotifications();
    othersHaveWritten_ = othersHaveWritten_ || notified;
    return notified;
}

bool PostgresStore::othersHaveWritten() {
    link_.use([this](Connection& connection) { takeNotifications(connection); });
    return othersHaveWritten_;
}

HistoryRows PostgresStore::fetch(const HistoryRequest& wanted) {
    return link_.use([&](Connection& connection) { return readHistory(connection, wanted); });
}

std::vector<Relayed> PostgresStore::takeRelayed() {
    std::vector<Relayed> taken;
    link_.use([&](Connection& connection) {
        connection.run(query("relayed_take"), {}, [&](auto fields) {
            Relayed& order = taken.emplace_back();
            decodeRow(fields, order.id, order.actor.name);
            order.actor.via = parseEnum<Channel>(*fields[2]).value_or(Channel::CommandLine);
            order.actor.relayed = order.id;
            decodeRow(fields.subspan(3), order.dryRun, order.slice);
            order.command = decodeCommand(*fields[5]);
        });
    });
    return taken;
}

void PostgresStore::answer(std::int64_t relayed, const Result<Receipt>& result) {
    link_.use([&](Connection& connection) {
        connection.run(query("relayed_answer"), with(relayed, encodeAnswer(result)));
    });
}

bool PostgresStore::statusWanted() {
    return link_.use([this](Connection& connection) {
        takeNotifications(connection);
        return connection.heard("status");
    });
}

void PostgresStore::publishStatus(const std::string& status, Time at) {
    link_.use([&](Connection& connection) { connection.run(query("status_publish"), with(at, status)); });
}

bool PostgresStore::isNear() const {
    return roundTrip_ < 500us;
}

void PostgresStore::addDecision(Trip& trip, const Decision& decision) {
    if (!std::exchange(transaction_.open, true)) {
        trip.add(query("head_guard"), with(position_.sequence, schemaVersion(), lease_.term, decision.at,
                                           decision.at + decisionLifetime));
    }
    // Answers go first, because audit entries name a relayed command's asker only if it has been answered.
    for (const auto& [relayed, result] : decision.answers) {
        trip.add(query("relayed_answer"), with(relayed, encodeAnswer(result)));
    }
    forEach(decision.edits, [&]<class Row>(const EditList<Row>& edits) {
        if (edits.empty()) {
            return;
        }
        addWrites(trip, edits);
        std::string& ids = transaction_.written[Schema<Row>::table];
        for (const Edit<Row>& edit : edits) {
            (ids += ',') += std::to_string(edit.after->id.value);
        }
    });
}

void PostgresStore::writeAhead(const Decision& firstPart) {
    link_.use([&](Connection& connection) {
        Trip trip;
        if (!transaction_.open) {
            trip.command("BEGIN");
        }
        addDecision(trip, firstPart);
        connection.send(trip);
    });
}

std::optional<Committed> PostgresStore::commit(const Decision& decision) {
    return link_.use([&](Connection& connection) {
        // With nothing sent before it, the trip is a transaction by itself.
        const bool begun = transaction_.open;
        Trip trip;
        addDecision(trip, decision);
        if (const Lease& lease = decision.lease; lease != lease_) {
            const Candidate& holder = lease.holder;
            trip.add(query("head_set_lease"),
                     with(lease.term, holder.process, holder.host, holder.node, holder.rank, lease.expiresAt,
                          std::string(HEADGATE_VERSION)));
        }
        ArrayText tables;
        ArrayText ids;
        const auto written = std::exchange(transaction_, {}).written;
        for (const auto& [table, list] : written) {
            tables.add(std::string(table));
            ids.add('{' + list.substr(1) + '}');
        }
        const std::int64_t sequence = position_.sequence + (written.empty() ? 0 : 1);
        std::optional<Committed> committed;
        trip.add(query("head_advance"), with(sequence, std::move(tables).finish(), std::move(ids).finish()),
                 [&](auto fields) {
                     committed = {{sequence}};
                     decodeRow(fields, committed->position.stamp, committed->now, committed->relayedWaiting);
                 });
        try {
            connection.run(begun ? trip.command("COMMIT") : trip);
        } catch (const StoreError& error) {
            if (connection.serverRefused()) {
                throw;
            }
            throw CommitUnknown(error.what());
        }
        if (committed) {
            committed->position = written.empty() ? position_ : committed->position;
            lease_ = decision.lease;
            noteAnswer(committed->position, committed->now);
            lastSeen_.advanceTo(remembered_ = position_);
        }
        return committed;
    });
}

void PostgresStore::rollBack() {
    if (std::exchange(transaction_, {}).open && link_.connected()) {
        link_.use([](Connection& connection) { connection.script("ROLLBACK"); });
    }
}

void PostgresStore::beginEpoch(EpochCause cause) {
    transaction_ = {};
    link_.use([&](Connection& connection) {
        connection.run(query("epoch_choose"), with(cause, highestSeen_));
        connection.script(query("epoch_begin") + "COMMIT");
    });
}

void PostgresStore::acceptMove() {
    link_.use([](Connection& connection) { connection.run(query("head_accept_move"), {}); });
}

void PostgresStore::wait(Duration most) {
    const auto deadline = std::chrono::steady_clock::now() + most;
    link_.use([&](Connection& connection) {
        std::array<pollfd, 2> watched{{{wakeUp_.get(), POLLIN, 0}, {connection.socket(), POLLIN, 0}}};
        while (!takeNotifications(connection)) {
            const auto left = std::chrono::ceil<Duration>(deadline - std::chrono::steady_clock::now());
            if (left <= 0ms || ::poll(watched.data(), watched.size(), static_cast<int>(left.count())) <= 0 ||
                watched[0].revents != 0) {
                break;
            }
        }
    });

    eventfd_t ignored = 0;
    ::eventfd_read(wakeUp_.get(), &ignored);
}

void PostgresStore::wake() {
    ::eventfd_write(wakeUp_.get(), 1);
}

void PostgresStore::prune(Time now) {
    link_.use([&](Connection& connection) {
        connection.run(Trip()
                           .add(query("relayed_prune"), with(now - retention::journal))
                           .add(query("releases_prune"), with(now - 2 * retention::journal))
                           .add(query("events_prune"), with(now - retention::journal))
                           .add(query("controls_prune"), with(now - retention::endedControls))
                           .add(query("samples_prune"), with(now - retention::samples))
                           .add(query("deliveries_prune"), with(now - retention::deliveries))
                           .add(query("commit_statuses_prune"), with(now - retention::deliveries))
                           .add(query("pass_runs_prune"), with(now - retention::passRuns)));
        // Apart, because it takes the writers' lock, and must not wait for it while it holds others.
        connection.run(query("journal_prune"), with(now - retention::journal));
    });
}

} // namespace headgate
