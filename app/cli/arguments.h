#pragma once

#include <CLI/CLI.hpp>

#include <span>

namespace headgate::cli {

/// Refuses an empty argument or value, and an option that would take the next option as its value. The parser
/// accepts all three, and each is how an unset variable in a script looks. Throws a CLI::ParseError.
void checkArguments(const CLI::App& root, std::span<const char* const> words);

} // namespace headgate::cli
