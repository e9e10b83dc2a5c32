#include "models/core/records/build.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"

namespace headgate {

bool builtAnotherCommit(const Build& build) {
    // A tag cannot be compared with a hash.
    const bool comparable =
        build.commit.size() >= shortestHash || build.commit.size() == build.builtCommit.str().size();
    return !build.builtCommit.empty() && isHash(build.commit) && comparable &&
           !isSameCommit(build.commit, build.builtCommit);
}

} // namespace headgate
