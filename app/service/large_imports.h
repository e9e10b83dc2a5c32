#pragma once

#include "app/store/database.h"
#include "models/core/cycle/cycle.h"

namespace headgate {

// An import so large that other sites would wait for it is checked on a copy of the state, outside the
// scheduler, and then applied a slice in each cycle. Both calls block, and may throw StoreError.

/// What it would do.
Result<Receipt> checkImport(const Database& database, const Command& import, const Actor& actor);

/// Checks it, records it, and waits while it is worked off. While no scheduler leads, `standIn` is called to
/// do a round of that; by default another engine is waited for. `progress` hears how many slices are done.
Result<Receipt> importInSlices(
    const Database& database, const Command& import, const Actor& actor,
    const std::function<void()>& standIn = [] {},
    const std::function<void(std::size_t, std::size_t)>& progress = {});

} // namespace headgate
