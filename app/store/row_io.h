#pragma once

#include "app/store/codec.h"
#include "app/store/schema.h"

namespace headgate {

struct ColumnInfo {
    std::string_view name;
    std::string_view sqlType;
};

/// The statements that every table needs.
struct TableSql {
    TableSql(std::string_view table, std::string_view liveWhen, const std::vector<ColumnInfo>& columnInfo);

    std::size_t width;
    std::string columns;
    std::string write;   ///< An array per column, then the journal's sequence.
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

/// Reads rows that have the table's columns into `rows`.
template <class Row>
RowReader into(std::vector<Row>& rows) {
    return [&rows](std::span<const Field> fields) {
        std::size_t next = 0;
        Schema<Row>::columns(rows.emplace_back(),
                             [&](std::string_view, auto& value) { decodeInto(value, fields[next++]); });
    };
}

template <class Row>
std::vector<Row> selectRows(Connection& connection, const std::string& sql, const Parameters& parameters) {
    std::vector<Row> rows;
    connection.run(sql, parameters, into(rows));
    return rows;
}

/// Writes any number of rows, and their line in the journal, with one statement.
template <class Row>
void writeRows(Connection& connection, const std::vector<Row>& rows, std::int64_t sequence) {
    std::vector<ArrayText> arrays(sqlOf<Row>().width);
    for (const Row& row : rows) {
        std::size_t next = 0;
        Schema<Row>::columns(row, [&](std::string_view, const auto& value) { arrays[next++].add(value); });
    }
    Parameters parameters;
    for (ArrayText& array : arrays) {
        parameters.emplace_back(std::move(array).finish());
    }
    parameters.push_back(parameterOf(sequence));
    connection.runPrepared(sqlOf<Row>().write, parameters);
}

} // namespace headgate
