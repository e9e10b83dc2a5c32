#pragma once

#include "models/ports/history.h"

namespace headgate {

/// Returns " Its log says: " and the line that best tells why a build failed. The text is empty for a blank
/// log.
std::string quoteFrom(std::string_view log, std::string_view successfulLog);

/// Returns the lines around that line. `history` gives the log of the last build like this one that
/// succeeded.
Result<LogExcerpt> excerptOf(History& history, const Build& build, const Result<LogPiece>& log);

} // namespace headgate
