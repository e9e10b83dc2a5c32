#pragma once

#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

struct Site {
    SiteId id;
    std::string name; ///< Unique whatever its letter case.
    std::string backend;
    bool parallelBranches =
        false; ///< Its builds publish nothing, so one branch may have several in progress.
    std::vector<std::string> nightly; ///< The branches that the nightly pass builds.
    std::vector<std::string>
        branches; ///< Patterns of the branches whose pushes build; all do if there are none.
    bool removed = false;
    bool retired = false; ///< Removed, and with no unfinished build. Only the database keeps it then.

    std::string platformName;   ///< Its first name, if it has been renamed.
    std::string repository;     ///< "path" or "host:path". If empty, that of its app, or else its own name.
    std::optional<bool> follow; ///< By default, whether it was given a repository.
    Time followedSince;
    bool pushes = true;
    std::string production; ///< If empty, the repository's default branch.
    std::string standby;
    bool previews = false;
    std::string previewTitles; ///< A pattern that a pull request's title must fit.
    std::vector<std::string>
        teardown; ///< Patterns of the branches whose deletion destroys their environment.
    std::vector<std::string> skipMarkers; ///< Besides [skip deploy] and [deploy skip].

    /// What every hand-off calls it.
    [[nodiscard]] const std::string& nameOnPlatform() const {
        return platformName.empty() ? name : platformName;
    }

    [[nodiscard]] bool live() const { return !retired; }

    bool operator==(const Site&) const = default;
};

} // namespace headgate
