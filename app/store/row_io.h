#pragma once

#include "app/store/codec.h"
#include "app/store/outside_schema.h"
#include "app/store/release_schema.h"
#include "models/core/base/log_line.h"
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

    // These take a parameter for each column that is `wanted`: one value if it is `alike` in all rows, and
    // otherwise an array. They write nothing if the transaction's guard has failed.
    [[nodiscard]] std::string insertOf(ColumnSet alike) const;
    [[nodiscard]] std::string updateOf(ColumnSet wanted, ColumnSet alike) const;

    /// A page of the live rows that meet `condition`, after the id $1.
    [[nodiscard]] std::string pageOf(std::string_view condition) const;

    std::string_view name;
    std::string_view live;
    std::vector<ColumnInfo> info;
    std::string columns;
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

/// Reads a row from the table's columns. A value that cannot be read is left at its default. Returns what is
/// wrong with the row, if anything is.
template <class Row>
std::optional<std::string> readRow(std::span<const SqlValue> fields, Row& row) {
    std::size_t next = 0;
    std::optional<std::string> flaw;
    Schema<Row>::columns(row, [&](std::string_view, auto& value) {
        try {
            decodeInto(value, fields[next++]);
        } catch (const UnreadableValue& unreadable) {
            flaw = unreadable.what();
        }
    });
    const std::optional<std::string> missing = mendFlaw(row);
    return flaw ? flaw : missing;
}

template <class Row>
RowReader into(std::vector<Row>& rows) {
    return [&rows](std::span<const SqlValue> fields) { readRow(fields, rows.emplace_back()); };
}

/// Takes the quoted lines of logs out of every text of these rows.
template <class Row>
void removeLogLines(std::vector<Row>& rows) {
    for (Row& row : rows) {
        Schema<Row>::columns(row, []<class T>(std::string_view, T& value) {
            if constexpr (std::is_same_v<T, std::string>) {
                removeLogLine(value);
            } else if constexpr (std::is_same_v<T, CompactText>) {
                if (const std::size_t at = value.str().find(beforeLogLine); at != std::string::npos) {
                    value = value.str().substr(0, at);
                }
            } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
                std::ranges::for_each(value, removeLogLine);
            }
        });
    }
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

/// A control's columns are those of a copy, which must outlive the comparison.
inline ColumnSet differences(const Control& a, const Control& b, ColumnSet among = ColumnSet().set()) {
    return differences(FlatControl(a), FlatControl(b), among);
}

/// The wanted columns as parameters: one value for those that are `alike` in all rows, and otherwise an
/// array.
template <class Row>
Parameters columnsToSend(const std::vector<const Row*>& rows, ColumnSet wanted, ColumnSet alike) {
    const ColumnSet varying = wanted & ~alike;
    std::vector<ArrayText> arrays(varying.count());
    for (std::size_t i = 0; i < rows.size() && varying.any(); ++i) {
        std::size_t next = 0;
        auto array = arrays.begin();
        Schema<Row>::columns(*rows[i], [&](std::string_view, const auto& value) {
            if (varying[next++]) {
                (array++)->add(value);
            }
        });
    }
    Parameters parameters;
    parameters.reserve(std::min(wanted.count(), sqlOf<Row>().info.size()));
    std::size_t next = 0;
    auto array = arrays.begin();
    Schema<Row>::columns(*rows.front(), [&](std::string_view, const auto& value) {
        if (wanted[next]) {
            parameters.push_back(alike[next] ? fieldOf(value) : std::move(*array++).finish());
        }
        ++next;
    });
    return parameters;
}

/// The columns to send once for all these rows. Each such set makes a statement of its own, and planning one
/// is not worth it for a few rows.
template <class Row>
ColumnSet alikeIn(const std::vector<const Row*>& rows, ColumnSet wanted) {
    if (rows.size() > 1 && rows.size() < TableSql::manyRows) {
        return {};
    }
    for (const Row* row : std::span(rows).subspan(1)) {
        wanted &= ~differences(*rows.front(), *row, wanted);
    }
    return wanted;
}

/// Adds the statements that store these edits. Reading values is most of what a write costs the server, so
/// only the columns that changed are sent, and rows that changed in the same way go together.
template <class Row>
void addWrites(Trip& trip, const EditList<Row>& edits) {
    std::vector<const Row*> added;
    std::map<unsigned long long, std::vector<const Row*>> changed; // By the columns that differ.
    for (const auto& [before, after] : edits) {
        if (!before) {
            added.push_back(after);
        } else if (ColumnSet differing = differences(*before, *after); differing.any()) {
            changed[differing.set(0).to_ullong()].push_back(after); // The id is always sent.
        }
    }
    for (const auto& [columns, rows] : changed) {
        const ColumnSet alike = alikeIn(rows, columns);
        trip.add(sqlOf<Row>().updateOf(columns, alike), columnsToSend(rows, columns, alike));
    }
    if (!added.empty()) {
        const ColumnSet alike = alikeIn(added, ColumnSet().set());
        trip.add(sqlOf<Row>().insertOf(alike), columnsToSend(added, ColumnSet().set(), alike));
    }
}

} // namespace headgate
