#pragma once

#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// An operator's order to retry all that still fails by one cause.
struct CauseRetry {
    std::string by; ///< This is empty while there is no such order.
    std::string reason;
    std::optional<BuildId> trial; ///< The others wait for this retry to succeed.
    BuildId reached;              ///< The failures up to this one have been dealt with.
    BuildId last;                 ///< Later failures are not part of the order.

    [[nodiscard]] bool due() const { return !by.empty() && !trial; }

    bool operator==(const CauseRetry&) const = default;
};

/// The errors of builds that differ only in sites, paths, numbers and times are one cause.
struct Cause {
    /// It spreads once this many sites have begun to fail by it in production within an hour.
    static constexpr std::size_t sitesThatSpread = 4;

    Id<Cause> id;
    std::string shape;
    Time firstAt; ///< Its first failure after a week or more without any.
    Time lastAt;  ///< This is kept to within an hour.

    /// These are the first sites of its latest burst of failures, which began with this build at this time.
    std::vector<SiteId> burstSites;
    BuildId burstBuild;
    Time burstAt;

    CauseRetry retry;
    std::optional<BuildId>
        failedTrial; ///< The latest order to retry ended because this build did not succeed.
    bool forgotten = false;

    [[nodiscard]] bool spread() const { return burstSites.size() >= sitesThatSpread; }

    [[nodiscard]] bool live() const { return !forgotten; }

    bool operator==(const Cause&) const = default;
};

} // namespace headgate
