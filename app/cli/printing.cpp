#include "app/cli/printing.h"

#include "models/core/base/text.h"

#include <fmt/format.h>

namespace headgate::cli {

namespace {

/// The width of a text in terminal columns, as fmt pads it.
std::size_t widthOf(const std::string& text) {
    const std::size_t ample = 2 * text.size();
    return ample - (fmt::formatted_size("{:<{}}", text, ample) - text.size());
}

void printTable(ops::Listing listing) {
    if (listing.rows.empty()) {
        say(listing.whenEmpty);
        return;
    }
    const ops::Cells& headings = listing.headings;
    listing.rows.insert(listing.rows.begin(), headings);
    std::vector<std::size_t> widths(headings.size());
    for (std::size_t i = 0; i < widths.size(); ++i) {
        listing.rows.front()[i].erase(0, headings[i].starts_with('>') ? 1 : 0);
        for (ops::Cells& row : listing.rows) {
            row.at(i) = plainLine(row.at(i));
            widths[i] = std::max(widths[i], widthOf(row[i]));
        }
    }
    for (const ops::Cells& row : listing.rows) {
        std::string line;
        for (std::size_t i = 0; i < widths.size(); ++i) {
            line += fmt::format(fmt::runtime(headings[i].starts_with('>') ? "{:>{}}  " : "{:<{}}  "), row[i],
                                widths[i]);
        }
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

void printJson(const ops::Reply& reply) {
    if (reply.document) {
        fmt::print("{}\n", dump({{reply.json.at("document").get<std::string>(), reply.document->text}}, 2));
    } else if (!reply.json.is_null() || !reply.list) {
        fmt::print("{}\n", dump(reply.json, 2));
    } else if (reply.list->items.empty()) {
        fmt::print("[]\n");
    } else {
        fmt::print("[\n{}\n]\n", fmt::join(reply.list->items, ",\n"));
    }
}

} // namespace

void say(std::string_view text, std::FILE* stream) {
    do {
        const std::string_view line = text.substr(0, text.find('\n'));
        fmt::print(stream, "{}\n", plainLine(line, 1 << 20));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    } while (!text.empty());
}

void print(ops::Reply reply, bool asJson) {
    if (asJson) {
        printJson(reply);
    } else {
        for (const std::string& line : reply.lines) {
            say(line);
        }
        if (reply.list) {
            printTable(std::move(*reply.list));
        }
        if (reply.document) {
            fmt::print("{}", reply.document->text);
        }
    }
    std::fflush(stdout);
    for (const std::string& aside : reply.asides) {
        say("headgate: " + aside, stderr);
    }
}

} // namespace headgate::cli
