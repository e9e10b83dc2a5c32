#pragma once

#include "app/formats/json.h"

namespace headgate::ops {

using Cells = std::vector<std::string>;

/// A list, both as JSON and as a table for people.
struct Listing {
    Cells headings;                 ///< One that starts with '>' is aligned right.
    std::string whenEmpty;          ///< Stands in for a table with no rows.
    std::vector<std::string> items; ///< Each is JSON text, which takes a tenth of the memory of a tree.
    std::vector<Cells> rows;

    void add(const Json& item, Cells cells) {
        items.push_back(dump(item));
        rows.push_back(std::move(cells));
    }
};

/// An answer that is not JSON, such as a log or a report.
struct Document {
    std::string mediaType;
    std::string text;
};

/// What an operation answers. The text for people is made where the state is, so a verb prints the same
/// whether it reached the database or a server.
struct Reply {
    Json json;                      ///< If it is null, the items of `list` are the JSON.
    std::vector<std::string> lines; ///< For people. They come before the table.
    std::optional<Listing> list;
    std::optional<Document> document;
    Json next;                       ///< The fields that ask for the next page; null after the last.
    std::vector<std::string> asides; ///< For standard error.
    std::string progress;            ///< Set while a verb that waits should go on waiting.

    /// For a reader who may not read logs.
    void removeLogLines();

    /// The media type under which a verb asks a server for the whole reply. It is CBOR, which unlike JSON can
    /// carry a piece of a log that ends within a character.
    static constexpr const char* mediaType = "application/vnd.headgate.reply";

    [[nodiscard]] std::string encode() const;
    static Result<Reply> decode(std::string_view bytes);
};

/// "5 min ago", "in 2 h", or "-".
std::string relative(std::optional<Time> time, Time now);
/// The number, or "-".
std::string figure(std::optional<int> number);
/// RFC 3339, to the second.
std::string toTheSecond(Time time);

} // namespace headgate::ops
