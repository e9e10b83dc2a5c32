#include "app/store/postgres_store.h"

#include "app/store/migrate.h"
#include "app/store/postgres_history.h"
#include "app/store/queries.h"
#include "app/store/row_io.h"
#include "app/store/wire.h"
#include "models/ports/retention.h"

#include <fmt/format.h>

#include <ranges>

#include <poll.h>
#include <pwd.h>
#include <sys/eventfd.h>

namespace headgate {
namespace {

void openSession(Connection& connection) {
    connection.listen("headgate");
    connection.script(query("writer_settings") + "PREPARE head_read AS " + query("head_read") +
                      "PREPARE head_lock AS " + query("head_lock") + "PREPARE head_advance (bigint) AS " +
                      query("head_advance") + "PREPARE journal_add (bigint, text, bigint[]) AS " +
                      query("journal_add"));
}

/// Other rows refer to these, or they hold builds back, so they stay with what could be read. A limit or a
/// token that is half understood could do harm, and is left out.
template <class Row>
constexpr bool keptWithFlaws =
    std::is_same_v<Row, Site> || std::is_same_v<Row, App> || std::is_same_v<Row, Instance> ||
    std::is_same_v<Row, Backend> || std::is_same_v<Row, Build> || std::is_same_v<Row, Epoch> ||
    std::is_same_v<Row, Control> || std::is_same_v<Row, Window>;

template <class Row>
void noteFlaws(Changes& changes, const std::map<Id<Row>, std::string>& flaws) {
    for (const auto& [id, why] : flaws) {
        Flaw& flaw =
            changes.flaws.emplace_back(Flaw{fmt::format("row {} of {}", id.value, Schema<Row>::table), why});
        if constexpr (std::is_same_v<Row, Build>) {
            flaw.build = id;
        }
    }
    if (!keptWithFlaws<Row> && !flaws.empty()) {
        std::erase_if(std::get<Batch<Row>>(changes.batches).rows,
                      [&](const Row& row) { return flaws.contains(row.id); });
    }
}

Changes readSnapshot(Connection& connection, bool backlogToo) {
    Changes changes;
    forEach(changes.batches, [&]<class Row>(Batch<Row>& batch) {
        connection.script(sqlOf<Row>().lastId, [&](auto fields) { decodeRow(fields, batch.lastId); });
        const std::string page =
            std::is_same_v<Row, Build> && !backlogToo ? query("builds_without_backlog") : sqlOf<Row>().live;
        std::map<Id<Row>, std::string> flaws;
        bool more = batch.lastId != Id<Row>{} && Schema<Row>::live != AppendOnly::live;
        while (more) {
            const std::size_t before = batch.rows.size();
            connection.run(page, with(before == 0 ? Id<Row>{} : batch.rows.back().id),
                           into(batch.rows, &flaws));
            more = batch.rows.size() - before == TableSql::pageRows;
        }
        noteFlaws(changes, flaws);
    });
    return changes;
}

Changes readJournal(Connection& connection, std::int64_t after) {
    std::set<std::string, std::less<>> tables;
    connection.runPrepared(query("journal_tables"), with(after),
                           [&](auto fields) { tables.emplace(*fields[0]); });
    Changes changes;
    forEach(changes.batches, [&]<class Row>(Batch<Row>& batch) {
        if (tables.contains(Schema<Row>::table)) {
            std::map<Id<Row>, std::string> flaws;
            connection.runPrepared(sqlOf<Row>().changed, with(after), into(batch.rows, &flaws));
            noteFlaws(changes, flaws);
        }
    });
    return changes;
}

template <class Row>
Table<Row> byId(std::vector<Row> rows) {
    Table<Row> table;
    for (Row& row : rows) {
        table.emplace(row.id, std::move(row));
    }
    return table;
}

void fetchRemovedSites(Connection& connection, const HistoryRequest& wanted, HistoryRows& history) {
    std::vector<SiteId> ids;
    for (const auto& [id, build] : history.builds) {
        ids.push_back(build.site);
    }
    for (const auto& [id, answer] : history.answers) {
        ids.push_back(answer.site.value_or(SiteId{}));
    }
    if (ids.empty() && wanted.siteNames.empty()) {
        return;
    }
    history.removedSites =
        byId(selectRows<Site>(connection, query("sites_retired"), with(ids, wanted.siteNames)));
    ids.clear();
    std::ranges::transform(history.removedSites, std::back_inserter(ids),
                           [](const auto& entry) { return entry.first; });
    if (!ids.empty()) {
        history.removedInstances =
            byId(selectRows<Instance>(connection, query("instances_by_id"), with(ids)));
    }
}

std::string loginName() {
    const passwd* account = ::getpwuid(::geteuid());
    return account ? account->pw_name : std::to_string(::geteuid());
}

} // namespace

PostgresStore::PostgresStore(Database database)
    : link_(std::move(database), openSession), wakeUp_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

Identity PostgresStore::identity() {
    Identity identity;
    link_.use([&](Connection& connection) {
        connection.script(query("identity"), [&](auto fields) {
            decodeRow(fields, identity.database, identity.user, identity.canOperate);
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

Update PostgresStore::catchUp(const std::string& begin, std::optional<std::int64_t> after, bool backlogToo) {
    return link_.use([&](Connection& connection) {
        Update update;
        int version = 0;
        std::int64_t prunedThrough = 0;
        connection.script(begin + "EXECUTE head_read", [&](auto fields) {
            Candidate& holder = update.lease.holder;
            decodeRow(fields, version, update.sequence, prunedThrough, update.now, update.lease.term,
                      holder.process, holder.host, holder.node, holder.rank, update.lease.expiresAt,
                      update.relayedWaiting);
        });
        checkSchemaVersion(version);
        update.snapshot = !after || after < prunedThrough || after > update.sequence;
        if (update.snapshot) {
            update.changes = readSnapshot(connection, backlogToo);
        } else if (after != update.sequence) {
            update.changes = readJournal(connection, *after);
        }
        sequence_ = update.sequence;
        lease_ = update.lease;
        return update;
    });
}

Update PostgresStore::read(std::optional<std::int64_t> after) {
    Update update = catchUp("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;", after);
    rollBack();
    return update;
}

Update PostgresStore::readWithoutBacklog() {
    Update update = catchUp("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;", std::nullopt, false);
    rollBack();
    return update;
}

std::vector<Relayed> PostgresStore::takeRelayed() {
    std::vector<Relayed> taken;
    link_.use([&](Connection& connection) {
        connection.runPrepared(query("relayed_take"), {}, [&](auto fields) {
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
        connection.runPrepared(query("relayed_answer"), with(relayed, encodeAnswer(result)));
    });
}

bool PostgresStore::statusWanted() {
    return link_.use([](Connection& connection) {
        connection.takeNotifications();
        return connection.heard("status");
    });
}

void PostgresStore::publishStatus(const std::string& status, Time at) {
    link_.use([&](Connection& connection) { connection.run(query("status_publish"), with(at, status)); });
}

Update PostgresStore::lock(std::int64_t after) {
    writtenAhead_ = {};
    // Two statements, so that the clock and the lease are read after any wait for the lock.
    return catchUp("BEGIN; EXECUTE head_lock;", after);
}

HistoryRows PostgresStore::fetch(const HistoryRequest& wanted) {
    return link_.use([&](Connection& connection) {
        HistoryRows history;
        std::vector<BuildId> builds = wanted.builds;
        if (!wanted.requestKeys.empty()) {
            for (const Request& request :
                 selectRows<Request>(connection, query("requests_by_key"), with(wanted.requestKeys))) {
                history.requests.emplace(request.key, request);
                builds.push_back(request.build);
            }
        }
        if (!wanted.answerKeys.empty()) {
            history.answers = byId(
                selectRows<KeptAnswer>(connection, query("kept_answers_by_key"), with(wanted.answerKeys)));
            for (const auto& [id, answer] : history.answers) {
                builds.insert(builds.end(), answer.builds.begin(), answer.builds.end());
            }
        }
        for (const BuildFilter& filter : wanted.filters) {
            connection.run(query("builds_finished"), parametersOf({.filter = filter, .limit = mostAtOnce}),
                           [&](auto fields) { decodeRow(fields, builds.emplace_back()); });
        }
        if (!wanted.branches.empty()) {
            ArrayText repositories;
            ArrayText names;
            ArrayText commits;
            for (const auto& [repository, name, commit] : wanted.branches) {
                repositories.add(repository);
                names.add(name);
                commits.add(commit);
            }
            history.deliveries = byId(selectRows<Delivery>(
                connection, query("deliveries_of_branches"),
                {std::move(repositories).finish(), std::move(names).finish(), std::move(commits).finish()}));
        }
        if (!wanted.references.empty()) {
            connection.run(query("builds_known_references"), with(wanted.references),
                           [&](auto fields) { history.references.emplace(*fields[0]); });
        }
        if (!builds.empty()) {
            const Parameters ids = with(builds);
            history.builds = byId(selectRows<Build>(connection, query("builds_by_id"), ids));
            connection.run(query("builds_superseded"), ids, [&](auto fields) {
                history.superseded.insert(Codec<BuildId>::decode(*fields[0]));
            });
        }
        fetchRemovedSites(connection, wanted, history);
        if (!wanted.entries.empty()) {
            const Parameters ids = with(wanted.entries);
            history.entries = byId(selectRows<AuditEntry>(connection, query("audit_by_id"), ids));
            history.controls = byId(selectRows<Control>(connection, query("controls_of_audit"), ids));
        }
        return history;
    });
}

void PostgresStore::writeAhead(Changes soFar) {
    link_.use([&](Connection& connection) {
        forEach(soFar.batches, [&](const auto& batch) { writeRows(connection, batch, {}); });
    });
    writtenAhead_ = std::move(soFar);
}

std::int64_t PostgresStore::commit(const Changes& changes, const Lease& lease) {
    return link_.use([&](Connection& connection) {
        const std::int64_t sequence = sequence_ + (changes.empty() ? 0 : 1);
        std::string journal;
        forEach(changes.batches, [&]<class Row>(const Batch<Row>& batch) {
            if (!batch.rows.empty()) {
                writeRows(connection, batch, writtenAhead_.of<Row>());
                journal += fmt::format(
                    "EXECUTE journal_add({}, '{}', '{{{}}}');", sequence, Schema<Row>::table,
                    fmt::join(batch.rows | std::views::transform([](const Row& row) { return row.id.value; }),
                              ","));
            }
        });
        if (lease != lease_) {
            const Candidate& holder = lease.holder;
            connection.runPrepared(query("head_set_lease"),
                                   with(lease.term, holder.process, holder.host, holder.node, holder.rank,
                                        lease.expiresAt, std::string(HEADGATE_VERSION)));
        }
        connection.awaitSent(); // A failure up to here has stored nothing for certain.
        try {
            connection.script(
                fmt::format("{}EXECUTE head_advance({}); NOTIFY headgate; COMMIT", journal, sequence));
        } catch (const StoreError& error) {
            if (connection.stillOpen()) {
                throw;
            }
            throw CommitUnknown(error.what());
        }
        return sequence;
    });
}

void PostgresStore::rollBack() {
    link_.use([](Connection& connection) { connection.script("ROLLBACK"); });
}

void PostgresStore::wait(Duration most) {
    const auto deadline = std::chrono::steady_clock::now() + most;
    link_.use([&](Connection& connection) {
        std::array<pollfd, 2> watched{{{wakeUp_.get(), POLLIN, 0}, {connection.socket(), POLLIN, 0}}};
        while (!connection.takeNotifications()) {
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
        connection.run(query("journal_prune"), with(now - retention::journal));
        connection.run(query("relayed_prune"), with(now - retention::journal));
        connection.run(query("releases_prune"), with(now - 2 * retention::journal));
        connection.run(query("samples_prune"), with(now - retention::samples));
        connection.run(query("deliveries_prune"), with(now - retention::deliveries));
        connection.run(query("commit_statuses_prune"), with(now - retention::deliveries));
        connection.run(query("pass_runs_prune"), with(now - retention::passRuns));
    });
}

} // namespace headgate
