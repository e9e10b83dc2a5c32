#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Records what a webhook says of a commit's CI, for the repositories with these keys.
Outcome receiveCi(const Context& context, const Push& push, const std::set<std::string>& keys);

/// Whether the forge must be asked before a commit that was never requested here can be said to lack its CI.
bool isCiUnknown(const State& state, const Site& site, const std::string& commit, Time now);
void askAboutCi(Draft& draft, const Site& site, const std::string& commit);

/// Something that the leader is to ask a forge.
struct CiQuestion {
    std::string forge;
    std::string key;
    std::string repository;
    std::string commit;
    std::string
        head; ///< If this is set, the question is whether it contains the commit, and not how its CI stands.
    int doubts = 0;       ///< When this rises, the forge is asked at once.
    bool settled = false; ///< Nothing is pending, so only a job that is run again would change the answer.
};

std::vector<CiQuestion> questionsForForges(const State& state);

} // namespace headgate
