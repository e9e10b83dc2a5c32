#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace headgate {

/// Lines are read from the end, and no more than this many, so that millions of tiny ones take little time.
constexpr std::size_t mostLogLinesRead = 150'000;

/// Removes the last line that is not empty or all space from `log`, and returns it. It is empty if none is
/// left.
std::string_view takeLastLogLine(std::string_view& log);

/// What a terminal would leave of one line of a log: no colour codes, nothing that a progress bar wrote over,
/// and no space at either end. The result points into `line` or into `buffer`.
std::string_view plainLogText(std::string_view line, std::string& buffer);

} // namespace headgate
