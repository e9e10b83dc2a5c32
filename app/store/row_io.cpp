#include "app/store/row_io.h"

#include <fmt/format.h>

namespace headgate {

namespace {

/// Set by the query head_guard, or by taking the lock.
constexpr std::string_view mayWrite = "current_setting('headgate.may_write')::boolean";

/// Rows from parameters that are each an array, or one value for all.
std::string rowsOfParameters(const std::vector<ColumnInfo>& columns, ColumnSet wanted, ColumnSet alike) {
    std::string sql = "SELECT ";
    for (std::size_t i = 0, number = 0; i < columns.size(); ++i) {
        if (wanted[i]) {
            sql.append(number == 0 ? "" : ", ").append(alike[i] ? "$" : "unnest($");
            sql.append(std::to_string(++number)).append("::").append(columns[i].sqlType);
            sql.append(alike[i] ? " AS " : "[]) AS ").append(columns[i].name);
        }
    }
    return sql;
}

} // namespace

std::string TableSql::insertOf(ColumnSet alike) const {
    return fmt::format("INSERT INTO {} ({}) {} WHERE {}", name, columns,
                       rowsOfParameters(info, ColumnSet().set(), alike), mayWrite);
}

std::string TableSql::updateOf(ColumnSet wanted, ColumnSet alike) const {
    std::string assignments;
    for (std::size_t i = 1; i < info.size(); ++i) {
        if (wanted[i]) {
            assignments.append(assignments.empty() ? "" : ", ").append(info[i].name);
            assignments.append(" = sent.").append(info[i].name);
        }
    }
    return fmt::format("UPDATE {} stored SET {} FROM ({}) sent WHERE stored.id = sent.id AND {}", name,
                       assignments, rowsOfParameters(info, wanted, alike), mayWrite);
}

std::string TableSql::pageOf(std::string_view condition) const {
    return fmt::format("SELECT {} FROM {} WHERE {} AND ({}) AND id > $1 ORDER BY id LIMIT {}", columns, name,
                       live, condition, pageRows);
}

TableSql::TableSql(std::string_view table, std::string_view liveWhen,
                   const std::vector<ColumnInfo>& columnInfo)
    : name(table), live(liveWhen), info(columnInfo) {
    std::vector<std::string_view> names;
    std::ranges::transform(info, std::back_inserter(names), &ColumnInfo::name);
    columns = fmt::format("{}", fmt::join(names, ", "));
    changed = fmt::format("SELECT {0} FROM {1} WHERE id = ANY (ARRAY (SELECT unnest(ids) FROM journal "
                          "WHERE sequence > $1 AND table_name = '{1}')) ORDER BY id",
                          columns, table);
    lastId = fmt::format("SELECT coalesce(max(id), 0) FROM {}", table);
}

} // namespace headgate
