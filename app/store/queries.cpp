#include "app/store/queries.h"

#include "app/store/embedded_sql.h"
#include "app/store/row_io.h"

namespace headgate {
namespace {

std::string withColumns(std::string sql) {
    const PerRowKind<Id> kinds;
    forEach(kinds, [&]<class Row>(Id<Row>) {
        const std::string placeholder = fmt::format("{{{}}}", Schema<Row>::table);
        if (const auto position = sql.find(placeholder); position != std::string::npos) {
            sql.replace(position, placeholder.size(), columnsOf<Row>());
        }
    });
    return sql;
}

std::map<std::string, std::string> parseQueries() {
    constexpr std::string_view marker = "-- name: ";
    std::map<std::string, std::string> queries;
    for (std::string_view file : queryFiles()) {
        while (file.starts_with(marker)) {
            const std::size_t nameEnd = file.find('\n');
            const std::size_t end = std::min(file.find(marker, nameEnd), file.size());
            queries.emplace(file.substr(marker.size(), nameEnd - marker.size()),
                            withColumns(std::string(file.substr(nameEnd, end - nameEnd))));
            file.remove_prefix(end);
        }
    }
    return queries;
}

} // namespace

const std::string& query(const std::string& name) {
    static const auto queries = parseQueries();
    return queries.at(name);
}

} // namespace headgate
