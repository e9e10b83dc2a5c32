#pragma once

#include "models/core/base/result.h"

#include <string>
#include <vector>

namespace headgate {

// A pattern has wildcards, as release/*, or is a regular expression between slashes, as /^(main|v\d+)$/.

Result<> checkPattern(std::string_view pattern);
/// A title may hold spaces and other signs that a branch's name may not.
Result<> checkTitlePattern(std::string_view pattern);

bool fits(const std::string& pattern, const std::string& text);
bool fitsAny(const std::vector<std::string>& patterns, const std::string& text);

} // namespace headgate
