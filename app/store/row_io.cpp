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
        arrays.push_back(fmt::format("unnest(${}::{}[])", names.size(), sqlType));
        if (name != "id") {
            assignments.push_back(fmt::format("{0} = excluded.{0}", name));
        }
    }
    columns = fmt::format("{}", fmt::join(names, ", "));
    const std::string onConflict =
        liveWhen == AppendOnly::live
            ? ""
            : fmt::format("ON CONFLICT (id) DO UPDATE SET {}", fmt::join(assignments, ", "));
    write = fmt::format("WITH written AS (INSERT INTO {0} ({1}) SELECT {2} {3}) "
                        "INSERT INTO journal (sequence, table_name, ids) VALUES (${4}, '{0}', $1)",
                        table, columns, fmt::join(arrays, ", "), onConflict, width + 1);
    live = fmt::format("SELECT {} FROM {} WHERE {} AND id > $1 ORDER BY id LIMIT {}", columns, table,
                       liveWhen, pageRows);
    changed = fmt::format("SELECT {0} FROM {1} WHERE id = ANY (ARRAY (SELECT unnest(ids) FROM journal "
                          "WHERE sequence > $1 AND table_name = '{1}')) ORDER BY id",
                          columns, table);
    lastId = fmt::format("SELECT coalesce(max(id), 0) FROM {}", table);
}

} // namespace headgate
