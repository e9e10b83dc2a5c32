#pragma once

#include "tests/checkers/record.h"

namespace headgate {

/// Judges pins, rollouts and halts from the rows alone. Each check throws a Violation.
class ReleaseChecker {
public:
    /// Before the commit is added to the record.
    void checkWaves(const Record& before, const Changes& changes, Time now);
    /// Afterwards, for each build that it started.
    static void checkStart(const Record& record, const Build& build);

private:
    std::map<RolloutId, Time> bakingSince_;
};

} // namespace headgate
