#pragma once

#include "models/core/records/build.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// Whether a deploy works, as its checks have found.
enum class CheckVerdict : std::uint8_t { Unchecked, Checking, Good, Bad, Unknown };

constexpr auto enumNames(CheckVerdict) {
    return spelled("unchecked", "checking", "good", "bad", "unknown");
}

/// Something that became live in an environment.
struct Deployment {
    CompactText commit; ///< The commit is empty if it is not known.
    BuildId build;      ///< The build is 0 for a commit that an import named.
    Time at;
    /// A rebuild did not say what it built. A rollback takes it to be the commit of the deployment before.
    bool rebuilt = false;
    CheckVerdict verdict = CheckVerdict::Unchecked; ///< It is the verdict on the latest deploy of the commit.

    bool operator==(const Deployment&) const = default;
};

/// The result of a deploy that its back end has kept, and can publish again without building.
struct KeptDeploy {
    std::string key; ///< This is the hand-off key of the build that made it.
    CompactText commit;
    int inputs = 0;

    [[nodiscard]] BuildId build() const { return {std::strtoll(key.c_str(), nullptr, 10)}; }

    bool operator==(const KeptDeploy&) const = default;
};

/// What the newest request asked of an environment.
enum class Wish { Nothing, Commit, Head, Gone };

constexpr auto enumNames(Wish) {
    return spelled("nothing", "commit", "head", "gone");
}

/// What has become of an environment's wish.
enum class Fate {
    Met,
    Owed, ///< Headgate brings it about, as soon as nothing is in the way.
    Failed,
    Cancelled,
    Skipped,
    Rejected,
    Leftover, ///< The preview was closed while Headgate did not act, so a person must confirm its teardown.
};

constexpr auto enumNames(Fate) {
    return spelled("met", "owed", "failed", "cancelled", "skipped", "rejected", "leftover");
}

/// One branch or preview of a site: what is wanted there, what has been live, and what must not come back.
struct Environment {
    static constexpr std::size_t mostResults = 10;
    static constexpr std::size_t mostDeployments = 20;
    static constexpr std::size_t mostRejected = 50;
    /// A site keeps this many environments. Past that, the one built longest ago is forgotten.
    static constexpr std::size_t mostOfASite = 200;
    // The letters of `results`.
    static constexpr char success = 's';
    static constexpr char failure = 'f';
    static constexpr char stopped = 'c';

    Id<Environment> id;
    SiteId site;
    std::string name;
    bool preview = false;
    bool touched = false; ///< One of its builds has been handed off, so there may be something to tear down.

    Wish wish = Wish::Nothing;
    Fate fate = Fate::Met;
    Source wantedBy = Source::Manual;
    CompactText wantedCommit;     ///< For the head, this is what the head turned out to be, if that is known.
    std::int64_t wantedOrder = 0; ///< The id of the request that made the wish.
    CompactText skippedCommit;    ///< This commit was pushed after the wish, and asked not to be deployed.

    /// The newest comes first, and is the live one. Deploying the live commit again adds none.
    std::vector<Deployment> deployments;
    std::int64_t liveOrder = 0;
    int liveInputs = 0;                ///< This is the digest of what the live deploy was built with.
    std::vector<KeptDeploy> kept;      ///< The one that was published last comes first.
    std::vector<CompactText> rejected; ///< The newest comes first.
    /// This deploy of another commit has ended short since the last success, and may have changed the site.
    BuildId halfDeployed;
    CompactText halfDeployedCommit;
    /// In production, these are the latest commits whose status it has set. No other branch changes those.
    std::vector<CompactText> statusCommits;

    std::string results; ///< Each result is one letter, oldest first.
    BuildId lastBuild;
    std::optional<BuildId> failedBuild; ///< The failed build is remembered until a deploy succeeds.
    Id<struct Cause> cause; ///< This is the cause of that build's failure. It is 0 if its checks failed it.
    CompactText error;
    std::optional<Duration> usualTime; ///< Its successful deploys usually take this long.
    CompactText url;                   ///< Its back end has reported this address.
    CompactText finding;               ///< What its checks last saw.
    bool well = false;                 ///< It passed when it was last checked.
    int automaticRollbacks = 0;        ///< It has had this many since its last good deploy.
    bool blamed = false; ///< Only its checks have rejected the live commit, and nothing has run here since.
    Time deployedAt;     ///< This is kept only while checks are defined.

    int failedTeardowns = 0;
    std::optional<Time> retryAt; ///< A failed teardown is tried again at this time.
    std::optional<Time> forgottenAt;

    /// Returns the live commit, which is empty if it is not known.
    [[nodiscard]] const std::string& liveCommit() const {
        static const std::string unknown;
        return deployments.empty() ? unknown : deployments.front().commit.str();
    }

    /// Returns the deploy that made the commit live.
    [[nodiscard]] std::optional<BuildId> liveBuild() const {
        return deployments.empty() || deployments.front().build == BuildId{}
                   ? std::nullopt
                   : std::optional(deployments.front().build);
    }

    [[nodiscard]] std::optional<Time> liveSince() const {
        return liveBuild() ? std::optional(deployments.front().at) : std::nullopt;
    }

    [[nodiscard]] CheckVerdict verdict() const {
        return deployments.empty() ? CheckVerdict::Unchecked : deployments.front().verdict;
    }

    [[nodiscard]] bool failing() const { return failedBuild.has_value(); }

    /// Whether it has been torn down. It is remembered for a while, so that late requests do not revive it.
    [[nodiscard]] bool gone() const { return wish == Wish::Gone && fate == Fate::Met; }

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
