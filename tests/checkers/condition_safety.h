#pragma once

#include "tests/checkers/record.h"

namespace headgate {

/// Judges from the rows alone that a build which has just started meets its site's conditions. Throws a
/// Violation.
void checkConditions(const Record& record, const Build& build);

} // namespace headgate
