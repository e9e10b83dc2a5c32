#pragma once

#include "tests/checkers/record.h"

namespace headgate {

/// Tells all deliveries, requests, builds and operators' actions in the order of time, a line for each.
std::string narrativeOf(const Record& record);

} // namespace headgate
