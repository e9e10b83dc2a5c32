#pragma once

#include "models/core/records/environment.h"

namespace headgate {

/// So many kept deploys may be published at once.
constexpr int mostRepublishedAtOnce = 10;

/// Returns the deploy of this commit that was published last, or null if none is kept.
const KeptDeploy* keptDeployOf(const Environment& environment, const std::string& commit);

/// Records a build that has published, on a back end that keeps `most` deploys.
void noteKept(Environment& environment, const Build& build, const std::string& commit, int most);

/// Records that nothing must go back to what this build made.
void forgetKept(Environment& environment, BuildId build);

} // namespace headgate
