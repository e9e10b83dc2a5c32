#pragma once

#include "app/runner/plan.h"
#include "app/runner/supervisor.h"

namespace headgate {

/// This machine's bare copy of one repository. All builds of the repository share it, and one fetches at a
/// time.
class Mirror {
public:
    /// `url` is the plan's own, or a submodule's.
    Mirror(Supervisor& supervisor, const CheckoutPlan& plan, std::string url);

    [[nodiscard]] const std::string& url() const { return url_; }

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// Fetches a commit, or else the head of `ref`, unless it is here. On success the output is its hash. If
    /// the forge does not answer, the end is Postponed.
    StepEnd provide(const std::string& ref, const std::string& commit);

    /// Runs git on the mirror.
    StepEnd git(const std::vector<std::string>& arguments);

    /// Fills an empty folder with a commit, and a .git that borrows the mirror's objects.
    HandOffFolder::Result checkOut(const std::string& hash, const std::filesystem::path& target);

private:
    StepEnd lookUp(const std::string& name);
    StepEnd fetch(const std::vector<std::string>& refspecs);
    StepEnd fetchInTurn(const std::string& ref, const std::string& commit);
    StepEnd postpone(const StepEnd& fetched);

    Supervisor& supervisor_;
    const CheckoutPlan& plan_;
    std::string url_;
    std::filesystem::path folder_;
};

} // namespace headgate
