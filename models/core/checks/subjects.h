#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// An environment as its checks need to know it.
struct CheckSubject {
    std::string site; ///< As the platform knows it.
    std::string app;
    std::string repository;
    std::string branch;
    std::string commit;
    std::string url;
    BuildId build;
    Source source = Source::Manual;
    std::vector<std::string> checks;
};

/// Returns what an assessment is to look at now: its peers, or else its own environment.
std::vector<CheckSubject> subjectsOf(const State& state, const Assessment& assessment);

/// Returns a deployed production to which the check would apply, for a trial of that check.
std::optional<CheckSubject> exampleFor(const State& state, const Check& check);

} // namespace headgate
