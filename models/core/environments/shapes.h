#pragma once

#include <string>
#include <string_view>

namespace headgate {

/// Returns what like errors have in common: the message with "…" for its site, paths, numbers and times. Of a
/// message that quotes a log only that line counts, so that the kind of back end does not. The result quotes
/// a log if the message does.
std::string shapeOf(std::string_view site, std::string_view message);

} // namespace headgate
