#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// What the database has of a repository just before a look.
struct RecordedRepository {
    Repository repository;
    std::map<std::string, std::string> heads;
    std::map<int, PullRequest> pulls;
    bool followed = false;   ///< If not, this is a first look.
    bool wantsPulls = false; ///< One of its sites builds previews, or still has one.
    bool knowsPulls = false; ///< Its open pull requests have been recorded, so a change among them is news.
};

RecordedRepository recordOf(const State& state, const std::string& key);

/// What a forge lists of a repository.
struct ForgeListing {
    std::map<std::string, std::string> heads; ///< They are keyed by branch.
    std::string defaultBranch;
    std::optional<std::vector<PullRequest>> pulls; ///< These are the open ones, if they were listed.
};

/// How a listing differs from the record. What is missing from it may only have slipped between two pages, so
/// each is looked up before it joins the look.
struct Differences {
    Look look;
    std::vector<Look::Move> missingBranches;
    std::vector<Look::PullChange> missingPulls;
    bool moreMissing = false; ///< The next look should follow soon.
    bool any = false;         ///< If not, the core need not hear of this look.
};

Differences compare(const std::string& forge, const std::string& key, const RecordedRepository& recorded,
                    const ForgeListing& listing);

} // namespace headgate
