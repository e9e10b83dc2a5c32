#include "app/cli/listing.h"

#include "models/core/base/text.h"

#include <fmt/format.h>

namespace headgate::cli {
namespace {

/// In terminal columns, as fmt pads.
std::size_t widthOf(const std::string& text) {
    const std::size_t ample = 2 * text.size();
    return ample - (fmt::formatted_size("{:<{}}", text, ample) - text.size());
}

} // namespace

Listing::Listing(bool asJson, std::vector<std::string> headings, std::string whenEmpty)
    : asJson_(asJson), headings_(std::move(headings)), whenEmpty_(std::move(whenEmpty)) {}

void Listing::add(const Json& item, std::vector<std::string> cells) {
    if (asJson_) {
        fmt::print("{}\n{}", count_ == 0 ? "[" : ",", dump(item));
    } else {
        std::ranges::transform(cells, cells.begin(), [](const std::string& cell) { return plainLine(cell); });
        rows_.push_back(std::move(cells));
    }
    ++count_;
}

void Listing::print() {
    if (asJson_ || count_ == 0) {
        fmt::print("{}\n", !asJson_ ? whenEmpty_ : count_ == 0 ? "[]" : "\n]");
        return;
    }
    rows_.insert(rows_.begin(), headings_);
    std::vector<std::size_t> widths(headings_.size());
    for (std::size_t i = 0; i < widths.size(); ++i) {
        rows_.front()[i].erase(0, headings_[i].starts_with('>') ? 1 : 0);
        for (const auto& row : rows_) {
            widths[i] = std::max(widths[i], widthOf(row[i]));
        }
    }
    for (const auto& row : rows_) {
        std::string line;
        for (std::size_t i = 0; i < widths.size(); ++i) {
            line += fmt::format(fmt::runtime(headings_[i].starts_with('>') ? "{:>{}}  " : "{:<{}}  "), row[i],
                                widths[i]);
        }
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

void say(std::string_view text, std::FILE* stream) {
    do {
        const std::string_view line = text.substr(0, text.find('\n'));
        fmt::print(stream, "{}\n", plainLine(line, 1 << 20));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    } while (!text.empty());
}

std::string relative(std::optional<Time> time, Time now) {
    return time ? describeRelative(*time, now) : "-";
}

std::string figure(std::optional<int> number) {
    return number && number != unlimited ? std::to_string(*number) : "-";
}

} // namespace headgate::cli
