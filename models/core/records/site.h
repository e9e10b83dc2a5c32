#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// What happens when a newer commit arrives while its branch builds.
enum class Overlap {
    Wait,
    Replace,  ///< The older is cancelled, if it has only just begun.
    Ordered,  ///< Both build, and they publish in order.
    Parallel, ///< Both build, and nothing is ordered.
};

constexpr auto enumNames(Overlap) {
    return spelled("wait", "replace", "ordered", "parallel");
}

struct Site {
    static constexpr std::size_t longestList = 1000;

    SiteId id;
    std::string name; ///< Unique whatever its letter case.
    std::string backend;
    std::optional<Overlap>
        overlap;      ///< By default ordered if its back end has a publish step, and otherwise wait.
    std::string team; ///< In lower case. If empty, it follows from its app or its name.
    std::vector<std::string> nightly; ///< The branches that the nightly pass builds.
    std::vector<std::string>
        branches; ///< Patterns of the branches whose pushes build; all do if there are none.
    bool removed = false;
    bool retired = false; ///< Removed, and with no unfinished build. Only the database keeps it then.

    std::string platformName;   ///< Its first name, if it has been renamed.
    std::string repository;     ///< "path" or "host:path". If empty, that of its app, or else its own name.
    std::string repositoryUrl;  ///< As it was given, without a password. Empty if only a name was.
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
