#pragma once

#include "app/formats/json.h"

namespace headgate::cli {

/// A list that prints as a JSON array or as a table. A table holds only plain text, whatever users typed.
class Listing {
public:
    /// A heading that starts with '>' is aligned right. `whenEmpty` replaces a table without rows.
    Listing(bool asJson, std::vector<std::string> headings, std::string whenEmpty);

    void add(const Json& item, std::vector<std::string> cells);
    void print();

private:
    bool asJson_;
    std::vector<std::string> headings_;
    std::string whenEmpty_;
    std::vector<std::vector<std::string>> rows_;
    std::size_t count_ = 0;
};

/// Prints a line, or several, with anything that a terminal would act on removed.
void say(std::string_view text, std::FILE* stream = stdout);

/// "5 min ago", "in 2 h", or "-".
std::string relative(std::optional<Time> time, Time now);

/// The number, or "-".
std::string figure(std::optional<int> number);

} // namespace headgate::cli
