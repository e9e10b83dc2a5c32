#include "models/core/records/build.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"

namespace headgate {

bool builtAnotherCommit(const Build& build) {
    // A tag cannot be compared with a hash.
    return !build.builtCommit.empty() && isHash(build.commit) &&
           !isSameCommit(build.commit, build.builtCommit);
}

} // namespace headgate
