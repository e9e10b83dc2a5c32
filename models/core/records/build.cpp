#include "models/core/records/build.h"

#include "models/core/base/text.h"

namespace headgate {

bool builtAnotherCommit(const Build& build) {
    const std::string asked = foldCase(build.commit);
    const std::string built = foldCase(build.builtCommit);
    // A tag cannot be compared with a hash.
    const bool isHash = !asked.empty() && asked.find_first_not_of("0123456789abcdef") == std::string::npos;
    return isHash && !built.empty() && !built.starts_with(asked) && !asked.starts_with(built);
}

} // namespace headgate
