#pragma once

#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// The state of a back end's self-protection.
struct Protection {
    std::optional<int> cap; ///< The lowered cap is unset while the back end is well.
    std::optional<Time> cutAt;
    std::optional<Time> raiseAt;
    int step = 0; ///< By how much the cap was last raised; 0 just after a cut.
    int failedProbes = 0;
    std::optional<Duration> usualHandOff;

    bool operator==(const Protection&) const = default;
};

/// A back end as the leader last described it. What it runs, and its secrets, stay in local configuration.
struct Backend {
    BackendId id;
    std::string name;
    std::string kind;
    bool configured = false;
    std::string fault; ///< Why it cannot work as configured, such as a missing program.

    int refusals = 0; ///< Rounds of refused hand-offs since the last accepted one.
    std::string lastRefusal;
    std::optional<Time> refusedAt; ///< When the latest round began.
    std::optional<Time> retryAt;
    /// This counts the builds that the back end refused as bad since it last accepted any.
    int failedInARow = 0;
    Protection protection;

    /// Its latest deploys, from the first slow one on. Each is its site if it was slow, and otherwise 0.
    std::vector<SiteId> slowRun;
    Time slowAt; ///< When the latest slow one ended.
    /// Headgate changes nothing on this platform, so its sites' pushes are only recorded.
    bool watching = false;

    bool publishes = false;   ///< Its builds ask for their turn before they publish.
    bool retriesLost = false; ///< A build that its platform lost is tried once more.

    bool isDefault = false; ///< New sites and apps get this back end unless they name another.

    bool checksOut = false;             ///< It fetches each commit itself, and so can compare two.
    int keeps = 0;                      ///< It keeps so many deploys of each environment.
    std::vector<std::string> variables; ///< It takes the variables whose names fit these patterns.

    bool operator==(const Backend&) const = default;
};

/// A back end has refused a site's build, and accepted none of that site since. It shares the site's id.
struct SiteRefusal {
    Id<SiteRefusal> id;
    std::string backend;
    Time at;
    std::string words;
    int rounds = 0;              ///< This counts the rounds of refusals that may be about this site alone.
    std::optional<Time> retryAt; ///< While this is set, the site rests.
    bool othersAccepted = false; ///< The back end has taken another site's build since.
    bool over = false;

    static Id<SiteRefusal> idOf(SiteId site) { return {site.value}; }

    [[nodiscard]] SiteId site() const { return {id.value}; }

    [[nodiscard]] bool live() const { return !over; }

    bool operator==(const SiteRefusal&) const = default;
};

} // namespace headgate
