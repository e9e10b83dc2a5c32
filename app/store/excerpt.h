#pragma once

#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <map>
#include <set>
#include <string>

namespace headgate {

struct FailureHistory;

/// Which of the live rows a snapshot has. A verb about one thing reads what that thing depends on, so that it
/// takes no longer beside a large fleet.
struct Excerpt {
    /// The rows to take of each table, as an SQL condition in which $2 is `site`.
    std::map<std::string_view, std::string> conditions;
    bool otherTables = true; ///< Whether the tables that are not named are read whole, or not at all.
    std::string site;

    bool operator==(const Excerpt&) const = default;

    /// Everything but the deploys that wait.
    static Excerpt withoutBacklog();
    /// Controls, windows, tokens, schedules and apps: all that does not grow with the sites.
    static Excerpt withoutSites();
    static Excerpt ofSecrets();
    /// Only the sites that have an unfinished build, or an environment that is behind.
    static Excerpt ofEnvironmentsBehind();
    /// Only the sites that have an unfinished build, and the one of this name.
    static Excerpt ofUnfinishedBuilds(std::string_view site);
    /// Only the sites on which a commit may await approval.
    static Excerpt ofApprovals();

    /// Only these sites, and no deploy that waits.
    static Excerpt ofSites(const std::set<SiteId>& sites);
    /// The same for the sites in the column `site_id` of a table.
    static Excerpt ofSitesNamedIn(std::string_view table);
    /// Only the sites and commits that the failures since a time concern.
    static Excerpt ofFailures(const FailureHistory& history, Time since);

    /// Only the sites that know of a commit or have an unfinished build. `hash` has only hexadecimal digits.
    static Excerpt ofCommit(const std::string& hash);

    /// One site with its builds, branches, limits and controls.
    static Excerpt ofSite(std::string_view name);
};

} // namespace headgate
