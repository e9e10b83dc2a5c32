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

    // As `insert` and `update`, which take an array for each column. These take one value for each that is
    // `alike`.
    [[nodiscard]] std::string insertOf(ColumnSet alike) const;
    [[nodiscard]] std::string updateOf(ColumnSet wanted, ColumnSet alike) const;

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
    static constexpr std::size_t manyRows = 20;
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

/// Sets a bit for each of these columns in which two rows differ.
template <class Row>
ColumnSet differences(const Row& a, const Row& b, ColumnSet among = ColumnSet().set()) {
    std::array<const void*, ColumnSet().size()> fields{};
    std::size_t next = 0;
    Schema<Row>::columns(a, [&](std::string_view, const auto& value) { fields.at(next++) = &value; });
    ColumnSet differing;
    next = 0;
    Schema<Row>::columns(b, [&]<class T>(std::string_view, const T& value) {
        if (among[next] && value != *static_cast<const T*>(fields.at(next))) {
            differing.set(next);
        }
        ++next;
    });
    return differing;
}

/// The wanted columns as parameters: one value for those that are `alike` in all rows, and otherwise an
/// array.
template <class Row>
Parameters columnsToSend(const std::vector<const Row*>& rows, ColumnSet wanted, ColumnSet alike) {
    std::vector<ArrayText> arrays(sqlOf<Row>().width);
    const ColumnSet varying = wanted & ~alike;
    for (const Row* row : rows) {
        std::size_t next = 0;
        Schema<Row>::columns(*row, [&](std::string_view, const auto& value) {
            if (varying[next]) {
                arrays[next].add(value);
            }
            ++next;
        });
    }
    Parameters parameters(arrays.size());
    std::size_t next = 0;
    Schema<Row>::columns(*rows.front(), [&](std::string_view, const auto& value) {
        if (wanted[next]) {
            parameters[next] = alike[next] ? fieldOf(value) : std::move(arrays[next]).finish();
        }
        ++next;
    });
    return parameters;
}

/// Writes rows that are all new or all stored. Many get a statement that is made for them; few get the
/// general one, which is planned already.
template <class Row>
void sendRows(Connection& connection, const std::vector<const Row*>& rows, ColumnSet wanted, bool added) {
    const TableSql& sql = sqlOf<Row>();
    if (rows.size() < TableSql::manyRows) {
        connection.send(added ? sql.insert : sql.update, columnsToSend(rows, wanted, {}));
        return;
    }
    ColumnSet alike = wanted;
    for (const Row* row : rows) {
        alike &= ~differences(*rows.front(), *row, alike);
    }
    Parameters parameters;
    for (std::size_t column = 0; auto& parameter : columnsToSend(rows, wanted, alike)) {
        if (wanted[column++]) {
            parameters.push_back(std::move(parameter));
        }
    }
    connection.send(added ? sql.insertOf(alike) : sql.updateOf(wanted, alike), parameters);
}

/// Sends any number of rows, of which some may have been written `ahead`. Reading values is most of what a
/// write costs the server, so only the columns that changed are sent, and rows that changed in the same way
/// go together.
template <class Row>
void writeRows(Connection& connection, const Batch<Row>& batch, const std::vector<Row>& ahead) {
    std::vector<const Row*> added;
    std::map<unsigned long long, std::vector<const Row*>> changed; // By the columns that differ.
    const auto among = [](const std::vector<Row>& rows, Id<Row> id) {
        const auto found = std::ranges::lower_bound(rows, id, {}, &Row::id);
        return found != rows.end() && found->id == id ? &*found : nullptr;
    };
    for (const Row& row : batch.rows) {
        const Row* written = among(ahead, row.id);
        if (const Row* stored = written ? written : among(batch.replaced, row.id); !stored) {
            added.push_back(&row);
        } else if (ColumnSet differing = differences(*stored, row); differing.any()) {
            changed[differing.set(0).to_ullong()].push_back(&row); // The id is always sent.
        }
    }
    std::vector<const Row*> odd;
    ColumnSet oddColumns;
    for (const auto& [columns, rows] : changed) {
        if (rows.size() >= TableSql::manyRows) {
            sendRows(connection, rows, columns, false);
        } else {
            odd.insert(odd.end(), rows.begin(), rows.end());
            oddColumns |= columns;
        }
    }
    if (!odd.empty()) {
        sendRows(connection, odd, oddColumns, false);
    }
    if (!added.empty()) {
        sendRows(connection, added, ColumnSet().set(), true);
    }
}

} // namespace headgate
