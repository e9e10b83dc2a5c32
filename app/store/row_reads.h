#pragma once

#include "app/store/connection.h"
#include "app/store/excerpt.h"
#include "models/ports/store.h"

namespace headgate {

// The caller's transaction or lock keeps the rows from changing between two round trips.

Changes readSnapshot(Connection& connection, const Excerpt& excerpt);

/// Adds the statements that read what has been written to these tables after a sequence. `changes` is whole
/// once the trip has run.
void addJournalReads(Trip& trip, const std::vector<std::string>& tables, std::int64_t after,
                     Changes& changes);

HistoryRows readHistory(Connection& connection, const HistoryRequest& wanted);

} // namespace headgate
