#pragma once

#include "app/posix/descriptor.h"

#include <optional>
#include <string>

namespace headgate {

/// The folder of one hand-off of one build. It is all that a runner and a scheduler share, so either may
/// die and a later scheduler still learns what happened.
class Spool {
public:
    /// Whoever makes the claim first decides, for good, whether this hand-off runs.
    enum class Claim { None, Runner, Void };
    enum class End { Succeeded, Failed, Stopped };

    struct Result {
        End end = End::Failed;
        std::string message;
    };

    explicit Spool(std::filesystem::path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    [[nodiscard]] std::filesystem::path log() const { return folder_ / "log"; }

    [[nodiscard]] std::filesystem::path workFolder() const { return folder_ / "work"; }

    [[nodiscard]] std::error_code create() const;

    /// Returns the claim that stands, which is the caller's only if it came first.
    [[nodiscard]] Claim claim(Claim wanted) const;
    [[nodiscard]] Claim standingClaim() const;

    /// The runner holds this from before its claim until it exits.
    [[nodiscard]] Descriptor holdAsRunner() const;
    [[nodiscard]] bool runnerAlive() const;

    /// Called by the build's first process, the leader of its group.
    void recordOwnGroup() const;

    /// Ends what is left of a build whose runner has died.
    void killRecordedGroup() const;

    void requestStop() const;
    [[nodiscard]] bool stopRequested() const;

    [[nodiscard]] bool writeResult(const Result& result) const;
    [[nodiscard]] std::optional<Result> result() const;

private:
    std::filesystem::path folder_;
};

} // namespace headgate
