#pragma once

#include "models/core/base/time.h"

#include <optional>

namespace headgate {

/// Reads the dates of one file, as people and spreadsheets write them. A time without a zone is UTC.
class DateReader {
public:
    /// Shows it a date before any is read. 25/12/2026 settles how the file's 01/02/2026 is meant.
    void learn(std::string_view cell);

    /// None for a blank cell.
    [[nodiscard]] Result<std::optional<Time>> read(std::string_view cell) const;

private:
    bool seenDayFirst_ = false;
    bool seenMonthFirst_ = false;
};

} // namespace headgate
