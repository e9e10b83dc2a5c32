#pragma once

#include "models/core/base/log_line.h"

#include <string>
#include <vector>

namespace headgate {

/// Shortens a message to the line of the log that it quotes. A message with no such line stays whole.
inline std::string gistOf(const std::string& message) {
    const std::size_t found = message.find(beforeLogLine);
    return found == std::string::npos ? message : message.substr(found + beforeLogLine.size());
}

/// The failure of one site.
struct SiteError {
    std::string site;
    std::string error;
};

/// Groups errors by their causes, and quotes the commonest:
/// "All 3 failed with: ...", "4 of 6 failed with: ...". Empty if there are none.
std::string describeErrors(const std::vector<SiteError>& errors);

/// Lists the sites and their commonest error, as in "a, b, c. All 3 failed with: ...".
std::string describeFailures(const std::vector<SiteError>& errors);

} // namespace headgate
