#pragma once

#include "app/os/descriptor.h"
#include "app/runner/plan.h"

namespace headgate {

/// The deploys that are kept of one environment, and the link that serves one of them.
///
/// Each deploy is a folder ROOT/SITE/BRANCH/KEY. Beside it, the note KEY.kept has its size, and its time is
/// when it was last published. A folder without that note is not whole. Where a function returns a text, that
/// says what went wrong, and is empty on success.
class Shelf {
public:
    explicit Shelf(ShelfPlan plan);

    /// Returns whether this process now has the shelf to itself, as every other call needs.
    [[nodiscard]] bool tryLock();

    /// Returns the folder of the plan's deploy.
    [[nodiscard]] std::filesystem::path deploy() const { return folder_ / plan_.key; }

    [[nodiscard]] bool hasDeploy() const;

    /// Moves a folder here as the plan's deploy, or copies it from another disk.
    [[nodiscard]] std::string store(const std::filesystem::path& built);

    /// Returns why the plan's link may not be switched.
    [[nodiscard]] std::string objection() const;

    /// Makes the plan's deploy the live one. Any link is switched in one step.
    [[nodiscard]] std::string makeLive();

    /// Deletes this environment's deploys beyond their number, and then everyone's oldest beyond the size.
    void tidy();

    /// Deletes the link, if it is ours, and all deploys.
    [[nodiscard]] std::string clear();

private:
    struct Kept {
        std::filesystem::path folder;
        std::int64_t bytes = 0;
        std::int64_t publishedAt = 0;
        bool live = false;
    };

    /// Returns the deploys of an environment's folder, the last published first.
    static std::vector<Kept> keptIn(const std::filesystem::path& folder);
    [[nodiscard]] std::string switchLink();
    void discard(const Kept& kept) const;
    void evict() const;
    std::int64_t addToTotal(std::int64_t bytes,
                            bool fromZero = false) const; // NOLINT(modernize-use-nodiscard)

    ShelfPlan plan_;
    std::filesystem::path folder_;
    Descriptor lock_;
    std::filesystem::path replaced_;
};

} // namespace headgate
