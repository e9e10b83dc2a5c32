#pragma once

#include "app/os/descriptor.h"

#include <optional>
#include <string>

namespace headgate {

/// The folder of one hand-off of one build. It is all that a runner and a scheduler share, so either may
/// die and a later scheduler still learns what happened.
class HandOffFolder {
public:
    /// Whoever makes the claim first decides, for good, whether this hand-off runs.
    enum class Claim { None, Runner, Void };
    /// With the last three, nothing of the site's has run.
    enum class End { Succeeded, Failed, Stopped, Postponed, NotKept, Unchanged };

    struct Result {
        End end = End::Failed;
        std::string message;

        [[nodiscard]] bool ok() const { return end == End::Succeeded; }
    };

    explicit HandOffFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    [[nodiscard]] std::filesystem::path log() const { return folder_ / "log"; }

    [[nodiscard]] std::filesystem::path workFolder() const { return folder_ / "work"; }

    /// A sandbox has its /tmp here.
    [[nodiscard]] std::filesystem::path scratchFolder() const { return folder_ / "scratch"; }

    void removeWork() const;

    /// Where a build may write the hash of the commit that it really built.
    [[nodiscard]] std::filesystem::path commitFile() const { return folder_ / "commit"; }

    [[nodiscard]] std::string builtCommit() const;

    /// Where a build may write the address at which its site is served.
    [[nodiscard]] std::filesystem::path urlFile() const { return folder_ / "url"; }

    [[nodiscard]] std::string reportedUrl() const;
    [[nodiscard]] std::error_code create() const;

    /// Returns the claim that stands, which is the caller's only if it came first.
    [[nodiscard]] Claim claim(Claim wanted) const;
    [[nodiscard]] Claim standingClaim() const;

    /// The runner holds this from before its claim until it exits.
    [[nodiscard]] Descriptor holdAsRunner() const;
    /// Also when its folder has been deleted, or when this one is a copy of it.
    [[nodiscard]] bool runnerAlive() const;

    /// Called by the runner, with the pipe that the build writes to.
    void recordRunner(int output) const;
    /// Called by the build's first process, the leader of its group.
    void recordOwnGroup() const;
    /// For a build whose runner has gone: kills every process that is provably this build's. Returns whether
    /// there was any, so that the caller must look again.
    [[nodiscard]] bool killLeftovers() const;

    void requestStop() const;
    /// Creates the folder again if someone has deleted the logs, but not the data folder that held them.
    void recreate() const;
    [[nodiscard]] bool stopRequested() const;

    // While a runner prepares, as by fetching, the hand-off may still come to nothing.
    void setPreparing(bool preparing) const;
    [[nodiscard]] bool isPreparing() const;

    // The runner asks for its turn to publish, and a scheduler gives it once the database has it.
    [[nodiscard]] bool askToPublish() const;
    [[nodiscard]] bool asksToPublish() const;
    void allowPublishing() const;
    [[nodiscard]] bool mayPublish() const;

    [[nodiscard]] bool writeResult(const Result& result) const;
    [[nodiscard]] std::optional<Result> result() const;

private:
    std::filesystem::path folder_;
};

/// Deletes a folder with all in it, also what a build has made read-only.
void removeTree(const std::filesystem::path& folder);

} // namespace headgate
