#pragma once

#include "models/core/records/build.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// What is live on one branch of a site, and how its deploys have gone.
struct Environment {
    static constexpr std::size_t mostResults = 10;
    /// A site keeps this many branches. Past that, the one built longest ago is forgotten.
    static constexpr std::size_t mostOfASite = 200;
    // The letters of `results`.
    static constexpr char success = 's';
    static constexpr char failure = 'f';
    static constexpr char stopped = 'c';

    Id<Environment> id;
    SiteId site;
    std::string name;

    std::string liveCommit; ///< The live commit is empty if it is not known.
    /// This deploy made the commit live. A later deploy of the same commit changes none of these four fields.
    std::optional<BuildId> liveBuild;
    std::optional<Time> liveSince;
    std::int64_t liveOrder = 0;
    std::string earlierCommit; ///< A rollback goes to this commit by default.

    std::string results; ///< Each result is one letter, oldest first.
    BuildId lastBuild;
    std::optional<BuildId> failedBuild; ///< The failed build is remembered until a deploy succeeds.
    std::string error;
    std::optional<Duration> usualTime; ///< The branch's successful deploys usually take this long.
    std::optional<Time> forgottenAt;

    [[nodiscard]] bool failing() const { return failedBuild.has_value(); }

    [[nodiscard]] bool live() const { return !forgottenAt; }

    bool operator==(const Environment&) const = default;
};

/// The state in which a deploy ended, from its letter.
constexpr BuildState resultOf(char letter) {
    return letter == Environment::success   ? BuildState::Success
           : letter == Environment::failure ? BuildState::Error
                                            : BuildState::Cancelled;
}

/// The latest results of one line of work, from its first failure on. Branches that were failing already do
/// not count.
struct FailureRun {
    Id<FailureRun> id;
    /// The source is a kind of bulk work. Without one, the run covers all the builds of a back end.
    std::optional<Source> source;
    std::string subject;             ///< An app, a back end or a repository.
    std::vector<std::string> sites;  ///< The sites are listed oldest result first.
    std::vector<std::string> errors; ///< Each of `sites` has an entry here, which is empty for a success.
    Time at;
    bool over = false;

    [[nodiscard]] bool live() const { return !over; }

    bool operator==(const FailureRun&) const = default;
};

} // namespace headgate
