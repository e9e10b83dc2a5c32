#include "app/store/row_io.h"

#include <fmt/format.h>

namespace headgate {

TableSql::TableSql(std::string_view table, std::string_view liveWhen,
                   const std::vector<ColumnInfo>& columnInfo)
    : width(columnInfo.size()) {
    std::vector<std::string_view> names;
    std::vector<std::string> arrays;
    std::vector<std::string> assignments;
    for (const auto& [name, sqlType] : columnInfo) {
        names.push_back(name);
        arrays.push_back(fmt::format("unnest(${}::{}[]) AS {}", names.size(), sqlType, name));
        if (name != "id") {
            assignments.push_back(
                fmt::format("{0} = CASE WHEN ${1}::{2}[] IS NULL THEN stored.{0} ELSE sent.{0} END", name,
                            names.size(), sqlType));
        }
    }
    columns = fmt::format("{}", fmt::join(names, ", "));
    const auto journalled = [&](const std::string& statement) {
        return fmt::format(
            "WITH written AS ({}) INSERT INTO journal (sequence, table_name, ids) VALUES (${}, '{}', $1) "
            "ON CONFLICT (sequence, table_name) DO UPDATE SET ids = journal.ids || excluded.ids",
            statement, width + 1, table);
    };
    insert =
        journalled(fmt::format("INSERT INTO {} ({}) SELECT {}", table, columns, fmt::join(arrays, ", ")));
    update = journalled(fmt::format("UPDATE {} stored SET {} FROM (SELECT {}) sent WHERE stored.id = sent.id",
                                    table, fmt::join(assignments, ", "), fmt::join(arrays, ", ")));
    live = fmt::format("SELECT {} FROM {} WHERE {} AND id > $1 ORDER BY id LIMIT {}", columns, table,
                       liveWhen, pageRows);
    changed = fmt::format("SELECT {0} FROM {1} WHERE id = ANY (ARRAY (SELECT unnest(ids) FROM journal "
                          "WHERE sequence > $1 AND table_name = '{1}')) ORDER BY id",
                          columns, table);
    lastId = fmt::format("SELECT coalesce(max(id), 0) FROM {}", table);
}

} // namespace headgate
