#include "app/store/row_io.h"

#include <fmt/format.h>

namespace headgate {

namespace {

/// Rows from parameters that are each an array, or one value for all.
std::string rowsOfParameters(const std::vector<ColumnInfo>& columns, ColumnSet wanted, ColumnSet alike) {
    std::vector<std::string> values;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (wanted[i]) {
            const std::string typed = fmt::format("${}::{}", values.size() + 1, columns[i].sqlType);
            values.push_back(
                fmt::format("{} AS {}", alike[i] ? typed : "unnest(" + typed + "[])", columns[i].name));
        }
    }
    return fmt::format("SELECT {}", fmt::join(values, ", "));
}

/// With `mayBeNull`, a column whose parameter is null keeps its value.
std::string updateStatement(const TableSql& table, ColumnSet wanted, ColumnSet alike, bool mayBeNull) {
    std::vector<std::string> assignments;
    for (std::size_t i = 1; i < table.width; ++i) {
        if (const auto& [name, sqlType] = table.info[i]; wanted[i]) {
            assignments.push_back(
                mayBeNull
                    ? fmt::format("{0} = CASE WHEN ${1}::{2}[] IS NULL THEN stored.{0} ELSE sent.{0} END",
                                  name, i + 1, sqlType)
                    : fmt::format("{0} = sent.{0}", name));
        }
    }
    return fmt::format("UPDATE {} stored SET {} FROM ({}) sent WHERE stored.id = sent.id", table.name,
                       fmt::join(assignments, ", "), rowsOfParameters(table.info, wanted, alike));
}

} // namespace

std::string TableSql::insertOf(ColumnSet alike) const {
    return fmt::format("INSERT INTO {} ({}) {}", name, columns,
                       rowsOfParameters(info, ColumnSet().set(), alike));
}

std::string TableSql::updateOf(ColumnSet wanted, ColumnSet alike) const {
    return updateStatement(*this, wanted, alike, false);
}

TableSql::TableSql(std::string_view table, std::string_view liveWhen,
                   const std::vector<ColumnInfo>& columnInfo)
    : name(table), info(columnInfo), width(columnInfo.size()) {
    std::vector<std::string_view> names;
    std::ranges::transform(info, std::back_inserter(names), &ColumnInfo::name);
    columns = fmt::format("{}", fmt::join(names, ", "));
    insert = insertOf({});
    update = updateStatement(*this, ColumnSet().set(), {}, true);
    live = fmt::format("SELECT {} FROM {} WHERE {} AND id > $1 ORDER BY id LIMIT {}", columns, table,
                       liveWhen, pageRows);
    changed = fmt::format("SELECT {0} FROM {1} WHERE id = ANY (ARRAY (SELECT unnest(ids) FROM journal "
                          "WHERE sequence > $1 AND table_name = '{1}')) ORDER BY id",
                          columns, table);
    lastId = fmt::format("SELECT coalesce(max(id), 0) FROM {}", table);
}

} // namespace headgate
