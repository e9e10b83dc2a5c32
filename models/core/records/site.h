#pragma once

#include "models/core/base/ids.h"

#include <string>
#include <vector>

namespace headgate {

struct Site {
    SiteId id;
    std::string name; ///< Unique whatever its letter case, and never changed.
    std::string backend;
    bool parallelBranches =
        false; ///< Its builds publish nothing, so one branch may have several in progress.
    std::vector<std::string> nightly; ///< The branches that the nightly pass builds.
    std::vector<std::string>
        branches; ///< Patterns of the branches whose pushes build; all do if there are none.
    bool removed = false;
    bool retired = false; ///< Removed, and with no unfinished build. Only the database keeps it then.

    [[nodiscard]] bool live() const { return !retired; }

    bool operator==(const Site&) const = default;
};

} // namespace headgate
