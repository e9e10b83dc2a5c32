#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>

namespace headgate {

/// The first thing that keeps a commit from production. Lineage is the forge's word that it is still on its
/// branch.
enum class Awaits { Nothing, Ci, After, Approval, Lineage };

constexpr auto enumNames(Awaits) {
    return spelled("nothing", "ci", "after", "approval", "lineage");
}

/// A commit that has been requested for a production that has conditions.
struct Proposal {
    static constexpr std::size_t mostOfASite = 100;

    Id<Proposal> id;
    SiteId site;
    std::string branch;
    std::string commit;
    std::int64_t order = 0; ///< This is the id of the latest request for it.
    Time at;
    bool onBranch = false; ///< It was the head of its branch, so a forced push may take it away.
    std::string tracedTo;  ///< The forge has said that this head of the branch contains it.
    std::string approvedBy;
    bool spent =
        false;      ///< Its build failed or was cancelled, so it is not chosen again unless it is asked for.
    SiteId follows; ///< This is the site that its condition `after` names.
    bool passedThere = false; ///< It met that condition when it was last reviewed.
    Awaits awaits = Awaits::Nothing;
    std::optional<Time> endedAt;

    [[nodiscard]] bool live() const { return !endedAt; }

    bool operator==(const Proposal&) const = default;
};

} // namespace headgate
