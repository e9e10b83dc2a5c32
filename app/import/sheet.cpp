#include "app/import/sheet.h"

#include "models/core/base/enums.h"
#include "models/core/base/text.h"

#include <QString>

#include <csv.h>

namespace headgate {
namespace {

constexpr int mostTitleLines = 50;
constexpr std::size_t mostColumns = 1000;
constexpr std::size_t longestCell = 65'536;

using Cells = std::vector<std::string>;

std::string cleanCell(std::string_view cell) {
    cell = trimmed(cell);
    // QString's idea of a space takes in the no-break ones that come with pasted text.
    const bool ascii = cell.empty() || (static_cast<unsigned char>(cell.front()) < 0x80 &&
                                        static_cast<unsigned char>(cell.back()) < 0x80);
    return ascii ? std::string(cell)
                 : QString::fromUtf8(cell.data(), std::ssize(cell)).trimmed().toStdString();
}

/// Feeds libcsv a line at a time, so that each record is known by the line it starts on.
class Records {
public:
    Records(std::string_view text, char separator, int firstLine) : text_(text), line_(firstLine - 1) {
        csv_init(&parser_, 0);
        csv_set_delim(&parser_, static_cast<unsigned char>(separator));
        csv_set_space_func(&parser_, [](unsigned char c) { return int{c == ' '}; });
    }

    ~Records() { csv_free(&parser_); }

    Records(const Records&) = delete;
    Records& operator=(const Records&) = delete;

    /// False at the end of the text.
    bool next() {
        cells.clear();
        complete_ = false;
        while (!complete_ && !text_.empty()) {
            line = inRecord_ ? line : line_ + 1;
            const std::string_view piece = takeLine(text_);
            ++line_;
            csv_parse(&parser_, piece.data(), piece.size(), onCell, onEnd, this);
            inRecord_ = !complete_ && (inRecord_ || !trimmed(piece).empty());
        }
        if (!complete_) {
            // Strict only now: a stray quote within a cell is harmless, but an open one has swallowed rows.
            csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
            unclosed = csv_fini(&parser_, onCell, onEnd, this) != 0;
        }
        return complete_;
    }

    static std::string_view takeLine(std::string_view& text) {
        std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
        end += text.substr(end - 1, 2) == "\r\n" ? 1 : 0;
        return std::exchange(text, text.substr(end)).substr(0, end);
    }

    Cells cells;
    int line = 0;
    bool unclosed = false;

private:
    static void onCell(void* bytes, std::size_t size, void* self) {
        Cells& cells = static_cast<Records*>(self)->cells;
        if (cells.size() < mostColumns) {
            cells.push_back(cleanCell({static_cast<const char*>(bytes), size}));
        }
    }

    static void onEnd(int /*terminator*/, void* self) { static_cast<Records*>(self)->complete_ = true; }

    csv_parser parser_{};
    std::string_view text_;
    int line_;
    bool complete_ = false;
    bool inRecord_ = false;
};

std::string keyOf(std::string_view heading) {
    std::string key = foldCase(heading);
    std::erase_if(key, [](unsigned char c) { return std::isalnum(c) == 0; });
    return key;
}

/// For each heading, the columns that bear its name or, failing that, its first alias that any column bears.
std::vector<std::vector<std::size_t>> matchColumns(const Cells& cells, std::span<const Heading> headings) {
    Cells keys;
    std::ranges::transform(cells, std::back_inserter(keys), keyOf);
    std::vector<std::vector<std::size_t>> matches;
    for (const Heading& heading : headings) {
        std::vector<std::size_t>& found = matches.emplace_back();
        for (std::size_t n = 0; n <= heading.aliases.size() && found.empty(); ++n) {
            const std::string key = keyOf(n == 0 ? heading.name : heading.aliases[n - 1]);
            for (std::size_t column = 0; column < keys.size(); ++column) {
                if (keys[column] == key) {
                    found.push_back(column);
                }
            }
        }
    }
    return matches;
}

struct Header {
    std::string_view text; ///< From the header on.
    int line = 0;
    char separator = ',';
    std::size_t known = 0;
};

/// The header is the line, near the top, that has every required heading and the most of the others.
std::optional<Header> findHeader(std::string_view text, std::span<const Heading> headings) {
    std::optional<Header> best;
    for (int line = 1; line <= mostTitleLines && !text.empty(); ++line) {
        const std::string_view from = text;
        const std::string_view candidate = Records::takeLine(text);
        for (const char separator : {',', ';', '\t', '|'}) {
            Records records(candidate, separator, line);
            records.next();
            const auto matches = matchColumns(records.cells, headings);
            std::size_t known = 0;
            bool complete = true;
            for (std::size_t i = 0; i < headings.size(); ++i) {
                known += matches[i].empty() ? 0 : 1;
                complete = complete && (!headings[i].required || !matches[i].empty());
            }
            if (complete && (!best || known > best->known)) {
                best = {from, line, separator, known};
            }
        }
    }
    return best;
}

Error noHeader(std::span<const Heading> headings) {
    std::vector<std::string> required;
    for (const Heading& heading : headings) {
        if (heading.required) {
            required.push_back(heading.name);
        }
    }
    return fail(Fault::Invalid,
                "No header was found. The file needs a line, among its first {}, that names the columns: {}.",
                mostTitleLines, listed(required))
        .value();
}

} // namespace

Result<Sheet> Sheet::parse(std::string_view text, std::span<const Heading> headings, std::size_t maxRows) {
    const auto header = findHeader(text, headings);
    if (!header) {
        return fail(noHeader(headings));
    }
    Records records(header->text, header->separator, header->line);
    records.next();
    const Cells titles = records.cells;

    Sheet sheet;
    std::vector<std::size_t> wanted;
    const auto matches = matchColumns(titles, headings);
    for (std::size_t i = 0; i < headings.size(); ++i) {
        if (matches[i].size() > 1) {
            return fail(Fault::Invalid, "Line {}: there are two columns for {}. Remove one.", header->line,
                        headings[i].name);
        }
        if (!matches[i].empty()) {
            sheet.columns_[headings[i].name] = wanted.size();
            wanted.push_back(matches[i].front());
        }
    }
    for (std::size_t column = 0; column < titles.size(); ++column) {
        if (!titles[column].empty() && std::ranges::count(wanted, column) == 0) {
            sheet.ignored_.push_back(plainLine(titles[column], 40));
        }
    }

    std::string lastLabel;
    while (records.next()) {
        Cells& cells = records.cells;
        const auto last =
            std::find_if(cells.rbegin(), cells.rend(), [](const std::string& cell) { return !cell.empty(); });
        if (last == cells.rend() || cells == titles || cells.front() == "```") {
            continue;
        }
        if (cells.rend() - last > std::ssize(titles)) {
            return fail(Fault::Invalid,
                        "Line {}: it has more cells than the header. Put quotes round a value that holds the "
                        "separator.",
                        records.line);
        }
        if (sheet.rows_.size() == maxRows) {
            return fail(Fault::Invalid, "The file has more than the limit of {} rows. Split it.", maxRows);
        }
        lastLabel = cells.front();
        cells.resize(titles.size());
        Row& row = sheet.rows_.emplace_back(Row{records.line});
        row.cells.reserve(wanted.size());
        for (const std::size_t column : wanted) {
            if (cells[column].size() > longestCell) {
                return fail(Fault::Invalid, "Line {}, {}: it is longer than the limit of {} bytes.",
                            records.line, plainLine(titles[column], 40), longestCell);
            }
            row.cells.push_back(std::move(cells[column]));
        }
    }
    if (records.unclosed) {
        return fail(Fault::Invalid, "Line {}: a quote is opened and never closed.", records.line);
    }
    if (std::ranges::count(spelled("total", "totals", "grand total", "sum"), foldCase(lastLabel)) > 0) {
        return fail(Fault::Invalid,
                    "Line {}: {} looks like a row of totals. Remove it or, if it is a name, move it up.",
                    sheet.rows_.back().line, quote(lastLabel));
    }
    return sheet;
}

std::string_view Sheet::cell(const Row& row, std::string_view heading) const {
    const auto column = columns_.find(heading);
    return column == columns_.end() ? std::string_view() : row.cells[column->second];
}

std::string csvLine(const std::vector<std::string>& cells) {
    std::string line;
    for (const std::string& cell : cells) {
        const std::string text = (trimmed(cell).find_first_of("=+-@") == 0 ? "'" : "") + cell;
        std::string field(csv_write(nullptr, 0, text.data(), text.size()), '\0');
        csv_write(field.data(), field.size(), text.data(), text.size());
        line += (line.empty() ? "" : ",") + field;
    }
    return line + "\r\n";
}

} // namespace headgate
