#pragma once

#include "models/core/commands/history_rows.h"

namespace headgate {

/// Every row that was ever committed, as a database would hold them, with none of the core's indexes.
class Record {
public:
    void apply(const Changes& changes);

    template <class Row>
    [[nodiscard]] const Table<Row>& all() const {
        return std::get<Table<Row>>(tables_);
    }

    [[nodiscard]] Changes snapshot() const;
    [[nodiscard]] HistoryRows fetch(const HistoryRequest& wanted) const;

private:
    PerRowKind<Table> tables_;
};

} // namespace headgate
