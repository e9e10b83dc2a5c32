#include "models/core/environments/kept_deploys.h"

#include "models/core/base/commits.h"
#include "models/core/base/containers.h"

namespace headgate {

const KeptDeploy* keptDeployOf(const Environment& environment, const std::string& commit) {
    const auto found = std::ranges::find_if(
        environment.kept, [&](const KeptDeploy& each) { return isSameCommit(each.commit, commit); });
    return found == environment.kept.end() ? nullptr : &*found;
}

void noteKept(Environment& environment, const Build& build, const std::string& commit, int most) {
    if (most <= 0) {
        environment.kept.clear();
        return;
    }
    const std::string key = build.republishes() ? build.keptKey.str() : handOffKey(build);
    std::erase_if(environment.kept, [&](const KeptDeploy& each) { return each.key == key; });
    putFirst(environment.kept, {key, CompactText::common(commit), build.inputs},
             static_cast<std::size_t>(most));
}

void forgetKept(Environment& environment, BuildId build) {
    std::erase_if(environment.kept, [&](const KeptDeploy& each) { return each.build() == build; });
}

} // namespace headgate
