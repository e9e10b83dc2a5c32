#include "app/store/row_reads.h"

#include "app/store/postgres_history.h"
#include "app/store/queries.h"
#include "app/store/row_io.h"

#include <fmt/format.h>

namespace headgate {
namespace {

/// Other rows refer to these, or they hold builds back, so they stay with what could be read. A limit or a
/// token that is half understood could do harm, and is left out.
template <class Row>
constexpr bool keptWithFlaws =
    std::is_same_v<Row, Site> || std::is_same_v<Row, App> || std::is_same_v<Row, Instance> ||
    std::is_same_v<Row, Backend> || std::is_same_v<Row, Build> || std::is_same_v<Row, Epoch> ||
    std::is_same_v<Row, Control> || std::is_same_v<Row, Window>;

/// How many rows have been read of a table, and the last of them, whether or not they were kept.
struct Progress {
    std::size_t rows = 0;
    std::int64_t lastId = 0;
};

/// Reads rows into `changes`, and notes there those that cannot be read whole.
template <class Row>
RowReader intoChanges(Changes& changes, Progress* progress = nullptr) {
    return [&changes, progress](std::span<const SqlValue> fields) {
        std::vector<Row>& rows = std::get<Batch<Row>>(changes.batches).rows;
        const std::optional<std::string> why = readRow(fields, rows.emplace_back());
        const Id<Row> id = rows.back().id;
        if (progress) {
            *progress = {progress->rows + 1, id.value};
        }
        if (!why) {
            return;
        }
        Flaw& flaw =
            changes.flaws.emplace_back(Flaw{fmt::format("row {} of {}", id.value, Schema<Row>::table), *why});
        if constexpr (std::is_same_v<Row, Build>) {
            flaw.build = id;
        }
        if constexpr (!keptWithFlaws<Row>) {
            rows.pop_back();
        }
    };
}

template <class Row>
RowReader intoTable(Table<Row>& table) {
    return [&table](std::span<const SqlValue> fields) {
        Row row;
        readRow(fields, row);
        table.emplace(row.id, std::move(row));
    };
}

Parameters branchesOf(const HistoryRequest& wanted) {
    ArrayText repositories;
    ArrayText names;
    ArrayText commits;
    for (const auto& [repository, name, commit] : wanted.branches) {
        repositories.add(repository);
        names.add(name);
        commits.add(commit);
    }
    return {std::move(repositories).finish(), std::move(names).finish(), std::move(commits).finish()};
}

/// Reads what can be asked for at once, and returns the builds that it leads to.
std::vector<BuildId> readByKeys(Connection& connection, const HistoryRequest& wanted, HistoryRows& history) {
    std::vector<BuildId> builds = wanted.builds;
    Table<Request> requests;
    Trip trip;
    if (!wanted.requestKeys.empty()) {
        trip.add(query("requests_by_key"), with(wanted.requestKeys), intoTable(requests));
    }
    if (!wanted.answerKeys.empty()) {
        trip.add(query("kept_answers_by_key"), with(wanted.answerKeys), intoTable(history.answers));
    }
    for (const BuildFilter& filter : wanted.filters) {
        trip.add(query("builds_finished"), parametersOf({.filter = filter, .limit = mostAtOnce}),
                 [&](auto fields) { decodeRow(fields, builds.emplace_back()); });
    }
    if (!wanted.branches.empty()) {
        trip.add(query("deliveries_of_branches"), branchesOf(wanted), intoTable(history.deliveries));
    }
    if (!wanted.references.empty()) {
        trip.add(query("builds_known_references"), with(wanted.references),
                 [&](auto fields) { history.references.emplace(*fields[0]); });
    }
    if (!wanted.entries.empty()) {
        trip.add(query("audit_by_id"), with(wanted.entries), intoTable(history.entries));
        trip.add(query("controls_of_audit"), with(wanted.entries), intoTable(history.controls));
    }
    connection.run(trip);
    for (const auto& [id, request] : requests) {
        history.requests.emplace(request.key, request);
        builds.push_back(request.build);
    }
    for (const auto& [id, answer] : history.answers) {
        builds.insert(builds.end(), answer.builds.begin(), answer.builds.end());
    }
    return builds;
}

void readRemovedSites(Connection& connection, const HistoryRequest& wanted, HistoryRows& history) {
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
    connection.run(query("sites_retired"), with(ids, wanted.siteNames), intoTable(history.removedSites));
    ids.clear();
    std::ranges::transform(history.removedSites, std::back_inserter(ids),
                           [](const auto& entry) { return entry.first; });
    if (!ids.empty()) {
        connection.run(query("instances_by_id"), with(ids), intoTable(history.removedInstances));
    }
}

} // namespace

Changes readSnapshot(Connection& connection, const Excerpt& excerpt) {
    Changes changes;
    std::map<std::string_view, Progress> progress;
    // The first trip has a page of every table, and each later one the next page of those that had more.
    for (std::size_t pages = 0, asked = 1; asked > 0; ++pages) {
        Trip trip;
        forEach(changes.batches, [&]<class Row>(Batch<Row>& batch) {
            const TableSql& sql = sqlOf<Row>();
            if (pages == 0) {
                trip.add(sql.lastId, {}, [&batch](auto fields) { decodeRow(fields, batch.lastId); });
            }
            const auto named = excerpt.conditions.find(sql.name);
            Progress& soFar = progress[sql.name];
            if (sql.live == AppendOnly::live || (named == excerpt.conditions.end() && !excerpt.otherTables) ||
                soFar.rows != pages * TableSql::pageRows) {
                return;
            }
            const std::string condition = named == excerpt.conditions.end() ? "true" : named->second;
            trip.add(sql.pageOf(condition),
                     condition.find("$2") == std::string::npos ? with(soFar.lastId)
                                                               : with(soFar.lastId, excerpt.site),
                     intoChanges<Row>(changes, &soFar));
        });
        connection.run(trip);
        asked = trip.statements().size();
    }
    return changes;
}

void addJournalReads(Trip& trip, const std::vector<std::string>& tables, std::int64_t after,
                     Changes& changes) {
    forEach(changes.batches, [&]<class Row>(const Batch<Row>&) {
        if (std::ranges::count(tables, Schema<Row>::table) > 0) {
            trip.add(sqlOf<Row>().changed, with(after), intoChanges<Row>(changes));
        }
    });
}

HistoryRows readHistory(Connection& connection, const HistoryRequest& wanted) {
    HistoryRows history;
    if (const std::vector<BuildId> builds = readByKeys(connection, wanted, history); !builds.empty()) {
        connection.run(Trip()
                           .add(query("builds_by_id"), with(builds), intoTable(history.builds))
                           .add(query("builds_superseded"), with(builds), [&](auto fields) {
                               history.superseded.insert(Codec<BuildId>::decode(*fields[0]));
                           }));
    }
    readRemovedSites(connection, wanted, history);
    return history;
}

} // namespace headgate
