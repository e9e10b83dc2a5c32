#pragma once

#include <string>
#include <vector>

namespace headgate {

/// The failure of one site.
struct SiteError {
    std::string site;
    std::string error;
};

/// Groups errors that differ only in numbers, hashes and the site's own name, and quotes the commonest:
/// "All 3 failed with: ...", "4 of 6 failed with: ...". Empty if there are none.
std::string describeErrors(const std::vector<SiteError>& errors);

/// "a, b, c. All 3 failed with: ...".
std::string describeFailures(const std::vector<SiteError>& errors);

} // namespace headgate
