#pragma once

#include "models/core/base/result.h"

#include <functional>
#include <map>
#include <span>
#include <vector>

namespace headgate {

/// A column that a reader wants. Headings match whatever their case, spaces and punctuation.
struct Heading {
    std::string name;
    bool required = false;
    std::vector<std::string> aliases;
};

/// The rows of a CSV file, as spreadsheets save it: any of four separators, a title above the header, and
/// empty rows.
class Sheet {
public:
    static constexpr std::size_t mostRows = 1'500'000;

    struct Row {
        int line = 0;
        std::vector<std::string> cells; ///< One for each heading that the file has.
    };

    static Result<Sheet> parse(std::string_view text, std::span<const Heading> headings,
                               std::size_t maxRows = mostRows);

    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

    [[nodiscard]] bool has(std::string_view heading) const { return columns_.contains(heading); }

    /// Empty if the file has no such column.
    [[nodiscard]] std::string_view cell(const Row& row, std::string_view heading) const;

    /// The file's other headings, so that a misspelt one can be shown rather than silently dropped.
    [[nodiscard]] const std::vector<std::string>& ignored() const { return ignored_; }

private:
    std::map<std::string, std::size_t, std::less<>> columns_;
    std::vector<std::string> ignored_;
    std::vector<Row> rows_;
};

/// A line of CSV. A cell that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csvLine(const std::vector<std::string>& cells);

} // namespace headgate
