#pragma once

#include "models/core/records/build.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// What is live on one branch of a site, and how its deploys have gone.
struct SiteBranch {
    static constexpr std::size_t mostResults = 10;
    /// Past so many, a site's branch that was built longest ago is forgotten.
    static constexpr std::size_t mostOfASite = 200;
    // The letters of `results`.
    static constexpr char success = 's';
    static constexpr char failure = 'f';
    static constexpr char stopped = 'c';

    Id<SiteBranch> id;
    SiteId site;
    std::string name;

    std::string liveCommit; ///< Empty if it is not known.
    /// The deploy that made it live. A later one of the same commit changes none of these four.
    std::optional<BuildId> liveBuild;
    std::optional<Time> liveSince;
    std::int64_t liveOrder = 0;
    std::string earlierCommit; ///< Where a rollback goes by default.

    std::string results; ///< Oldest first.
    BuildId lastBuild;
    std::optional<BuildId> failedBuild; ///< Until a deploy succeeds.
    std::string error;
    std::optional<Duration> usualTime; ///< Of its successful deploys.
    std::optional<Time> forgottenAt;

    [[nodiscard]] bool failing() const { return failedBuild.has_value(); }

    [[nodiscard]] bool live() const { return !forgottenAt; }

    bool operator==(const SiteBranch&) const = default;
};

/// The state in which a deploy ended, from its letter.
constexpr BuildState resultOf(char letter) {
    return letter == SiteBranch::success   ? BuildState::Success
           : letter == SiteBranch::failure ? BuildState::Error
                                           : BuildState::Cancelled;
}

/// The latest results of one line of work, from its first failure on. Branches that were failing already do
/// not count.
struct FailureRun {
    Id<FailureRun> id;
    std::optional<Source> source;    ///< A kind of bulk work; none for all the builds of a back end.
    std::string subject;             ///< An app, a back end or a repository.
    std::vector<std::string> sites;  ///< Oldest first.
    std::vector<std::string> errors; ///< One for each of `sites`; empty for a success.
    Time at;
    bool over = false;

    [[nodiscard]] bool live() const { return !over; }

    bool operator==(const FailureRun&) const = default;
};

} // namespace headgate
