#include "app/store/row_io.h"

#include <fmt/format.h>

namespace headgate {

namespace {

/// The ids are the first parameter, and the sequence follows the arrays.
std::string journalled(std::string_view table, const std::string& statement, std::size_t arrays) {
    return fmt::format(
        "WITH written AS ({}) INSERT INTO journal (sequence, table_name, ids) VALUES (${}, '{}', $1) "
        "ON CONFLICT (sequence, table_name) DO UPDATE SET ids = journal.ids || excluded.ids",
        statement, arrays + 1, table);
}

std::string arraysOf(const std::vector<ColumnInfo>& columns) {
    std::vector<std::string> arrays;
    arrays.reserve(columns.size());
    for (const auto& [name, sqlType] : columns) {
        arrays.push_back(fmt::format("unnest(${}::{}[]) AS {}", arrays.size() + 1, sqlType, name));
    }
    return fmt::format("{}", fmt::join(arrays, ", "));
}

std::string updateStatement(std::string_view table, const std::vector<ColumnInfo>& columns, bool mayBeNull) {
    std::vector<std::string> assignments;
    for (const auto& [name, sqlType] : std::span(columns).subspan(1)) {
        assignments.push_back(
            mayBeNull ? fmt::format("{0} = CASE WHEN ${1}::{2}[] IS NULL THEN stored.{0} ELSE sent.{0} END",
                                    name, assignments.size() + 2, sqlType)
                      : fmt::format("{0} = sent.{0}", name));
    }
    return journalled(table,
                      fmt::format("UPDATE {} stored SET {} FROM (SELECT {}) sent WHERE stored.id = sent.id",
                                  table, fmt::join(assignments, ", "), arraysOf(columns)),
                      columns.size());
}

} // namespace

std::string TableSql::updateOf(ColumnSet wanted) const {
    std::vector<ColumnInfo> chosen;
    for (std::size_t i = 0; i < width; ++i) {
        if (wanted[i]) {
            chosen.push_back(info[i]);
        }
    }
    return updateStatement(name, chosen, false);
}

TableSql::TableSql(std::string_view table, std::string_view liveWhen,
                   const std::vector<ColumnInfo>& columnInfo)
    : name(table), info(columnInfo), width(columnInfo.size()) {
    std::vector<std::string_view> names;
    std::ranges::transform(info, std::back_inserter(names), &ColumnInfo::name);
    columns = fmt::format("{}", fmt::join(names, ", "));
    insert = journalled(table, fmt::format("INSERT INTO {} ({}) SELECT {}", table, columns, arraysOf(info)),
                        width);
    update = updateStatement(table, info, true);
    live = fmt::format("SELECT {} FROM {} WHERE {} AND id > $1 ORDER BY id LIMIT {}", columns, table,
                       liveWhen, pageRows);
    changed = fmt::format("SELECT {0} FROM {1} WHERE id = ANY (ARRAY (SELECT unnest(ids) FROM journal "
                          "WHERE sequence > $1 AND table_name = '{1}')) ORDER BY id",
                          columns, table);
    lastId = fmt::format("SELECT coalesce(max(id), 0) FROM {}", table);
}

} // namespace headgate
