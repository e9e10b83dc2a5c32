#pragma once

#include "app/store/codec.h"
#include "app/store/release_schema.h"
#include "models/core/state/flaws.h"

#include <bitset>

namespace headgate {

using ColumnSet = std::bitset<64>;

struct ColumnInfo {
    std::string_view name;
    std::string_view sqlType;
};

/// The statements that every table needs.
struct TableSql {
    TableSql(std::string_view table, std::string_view liveWhen, const std::vector<ColumnInfo>& columnInfo);

    /// As `update`, but it takes only these columns.
    [[nodiscard]] std::string updateOf(ColumnSet wanted) const;

    std::string_view name;
    std::vector<ColumnInfo> info;
    std::size_t width;
    std::string columns;
    std::string insert;
    std::string update;
    std::string live;    ///< A page of the live rows after the id $1.
    std::string changed; ///< The rows written after the sequence $1.
    std::string lastId;

    /// Reading in pages keeps a large table from being in memory twice.
    static constexpr std::size_t pageRows = 10'000;
};

template <class Row>
const TableSql& sqlOf() {
    static const TableSql sql = [] {
        std::vector<ColumnInfo> columns;
        const Row row{};
        Schema<Row>::columns(row, [&]<class T>(std::string_view name, const T&) {
            columns.push_back({name, Codec<T>::sqlType});
        });
        return TableSql(Schema<Row>::table, Schema<Row>::live, columns);
    }();
    return sql;
}

template <class Row>
const std::string& columnsOf() {
    return sqlOf<Row>().columns;
}

/// Reads rows that have the table's columns into `rows`. A value that cannot be read is left at its default,
/// and its row is noted in `flaws`.
template <class Row>
RowReader into(std::vector<Row>& rows, std::map<Id<Row>, std::string>* flaws = nullptr) {
    return [&rows, flaws](std::span<const Field> fields) {
        std::size_t next = 0;
        std::optional<std::string> flaw;
        Row& row = rows.emplace_back();
        Schema<Row>::columns(row, [&](std::string_view, auto& value) {
            try {
                decodeInto(value, fields[next++]);
            } catch (const UnreadableValue& unreadable) {
                flaw = unreadable.what();
            }
        });
        if (const auto missing = mendFlaw(row); flaws && (flaw || missing)) {
            flaws->emplace(row.id, flaw ? *flaw : *missing);
        }
    };
}

template <class Row>
std::vector<Row> selectRows(Connection& connection, const std::string& sql, const Parameters& parameters) {
    std::vector<Row> rows;
    connection.run(sql, parameters, into(rows));
    return rows;
}

/// Sets a bit for each column in which two rows differ.
template <class Row>
ColumnSet differences(const Row& a, const Row& b) {
    std::array<const void*, ColumnSet().size()> fields{};
    std::size_t next = 0;
    Schema<Row>::columns(a, [&](std::string_view, const auto& value) { fields.at(next++) = &value; });
    ColumnSet differing;
    next = 0;
    Schema<Row>::columns(b, [&]<class T>(std::string_view, const T& value) {
        differing[next] = value != *static_cast<const T*>(fields.at(next));
        ++next;
    });
    return differing;
}

/// Runs a statement that takes an array per column, null for one that is not wanted unless that is `leftOut`,
/// and then the sequence.
template <class Row>
void sendColumns(Connection& connection, const std::string& sql, const std::vector<const Row*>& rows,
                 ColumnSet wanted, std::int64_t sequence, bool leftOut = false) {
    if (rows.empty()) {
        return;
    }
    std::vector<ArrayText> arrays(sqlOf<Row>().width);
    for (const Row* row : rows) {
        std::size_t next = 0;
        Schema<Row>::columns(*row, [&](std::string_view, const auto& value) {
            if (wanted[next]) {
                arrays[next].add(value);
            }
            ++next;
        });
    }
    Parameters parameters;
    for (std::size_t next = 0; ArrayText& array : arrays) {
        if (wanted[next++]) {
            parameters.emplace_back(std::move(array).finish());
        } else if (!leftOut) {
            parameters.emplace_back();
        }
    }
    parameters.push_back(parameterOf(sequence));
    leftOut ? connection.run(sql, parameters) : connection.runPrepared(sql, parameters);
}

/// Writes any number of rows, and their line in the journal, with a statement for the new ones and one for
/// the others. Of those only the columns that changed are sent, which is most of what a write costs.
template <class Row>
void writeRows(Connection& connection, const Batch<Row>& batch, std::int64_t sequence) {
    std::vector<const Row*> added;
    std::vector<const Row*> changed;
    ColumnSet differing = 1; // The id is always sent.
    auto earlier = batch.replaced.begin();
    for (const Row& row : batch.rows) {
        if (earlier != batch.replaced.end() && earlier->id == row.id) {
            differing |= differences(*earlier++, row);
            changed.push_back(&row);
        } else {
            added.push_back(&row);
        }
    }
    // For this many rows, a statement of their own saves more than it costs to plan.
    const bool many = changed.size() >= 30 && differing.count() > 1;
    sendColumns(connection, many ? sqlOf<Row>().updateOf(differing) : sqlOf<Row>().update, changed, differing,
                sequence, many);
    sendColumns(connection, sqlOf<Row>().insert, added, ColumnSet().set(), sequence);
}

} // namespace headgate
