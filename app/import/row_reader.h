#pragma once

#include "app/import/cells.h"
#include "app/import/dates.h"
#include "app/import/sheet.h"

#include <fmt/format.h>

namespace headgate {

/// Reads typed values from the rows of a Sheet, and gathers what is wrong with them by line.
class RowReader {
public:
    RowReader(const Sheet& sheet, const std::vector<std::string_view>& dateColumns) : sheet_(sheet) {
        for (const std::string_view column : dateColumns) {
            for (const Sheet::Row& row : sheet.rows()) {
                dates_.learn(sheet.cell(row, column));
            }
        }
    }

    /// Calls `read` for each row, until there are enough faults to show.
    template <class Read>
    Result<> forEachRow(Read read) {
        constexpr std::size_t mostFaults = 10;
        for (auto row = sheet_.rows().begin(); row != sheet_.rows().end() && faults_.size() < mostFaults;
             ++row) {
            row_ = &*row;
            read(row->line);
        }
        if (!faults_.empty()) {
            return fail(Fault::Invalid, "{}", fmt::join(faults_, "\n"));
        }
        if (sheet_.rows().empty()) {
            return fail(Fault::Invalid, "The file has a header but no rows.");
        }
        return {};
    }

    [[nodiscard]] std::string_view cell(std::string_view column) const { return sheet_.cell(*row_, column); }

    [[nodiscard]] std::optional<std::string> text(std::string_view column) const {
        return cell(column).empty() ? std::nullopt : std::optional(std::string(cell(column)));
    }

    std::string required(std::string_view column) {
        if (cell(column).empty()) {
            complain(column, "it is empty.");
        }
        return std::string(cell(column));
    }

    template <class Reader>
    auto value(std::string_view column, Reader reader) {
        const auto result = reader(cell(column));
        if (!result) {
            complain(column, result.error().message);
        }
        return result.value_or(std::nullopt);
    }

    std::optional<Time> date(std::string_view column) {
        return value(column, [this](std::string_view text) { return dates_.read(text); });
    }

    void complain(std::string_view column, std::string_view why) {
        faults_.push_back(fmt::format("Line {}, {}: {}", row_->line, column, why));
    }

private:
    const Sheet& sheet_;
    const Sheet::Row* row_ = nullptr;
    DateReader dates_;
    std::vector<std::string> faults_;
};

} // namespace headgate
