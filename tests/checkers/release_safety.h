#pragma once

#include "tests/checkers/record.h"

namespace headgate {

/// Judges pins, rollouts and halts from the rows alone. Each check throws a Violation.
class ReleaseChecker {
public:
    /// Before the commit is added to the record.
    void checkWaves(const Record& before, const Changes& changes, Time now);
    /// Afterwards, for each build that it started.
    void checkStart(const Record& record, const Build& build) const;

private:
    std::map<RolloutId, Time> bakingSince_;
    std::map<RolloutId, Id<Request>> holdingSince_; ///< Each later request was made under its hold.
};

} // namespace headgate
