#include "app/store/excerpt.h"

#include "models/core/base/text.h"
#include "models/core/insight/cause_views.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace headgate {

namespace {

constexpr std::string_view isTheSite = R"(lower(sites.name COLLATE "C") = $2 AND NOT sites.retired)";

/// Takes the sites whose ids a query gives, and those with an unfinished build, which decide why a build
/// waits.
Excerpt ofSitesIn(const std::string& sites) {
    const auto ofThoseSites = [&](std::string_view column) {
        return fmt::format("{} = ANY (ARRAY ({} UNION SELECT site_id FROM builds WHERE finished_at IS NULL))",
                           column, sites);
    };
    return {.conditions = {{"sites", ofThoseSites("id")},
                           {"instances", ofThoseSites("id")},
                           {"site_refusals", ofThoseSites("id")},
                           {"environments", ofThoseSites("site_id")},
                           {"rollout_targets", ofThoseSites("site_id")},
                           {"proposals", ofThoseSites("site_id")},
                           {"variables", "owner_kind <> 'site' OR " + ofThoseSites("owner_id")},
                           {"commit_statuses", "false"},
                           {"branch_heads", "false"}}};
}

Excerpt withoutBacklogOfSitesIn(const std::string& sites) {
    Excerpt excerpt = ofSitesIn(sites);
    excerpt.conditions.merge(Excerpt::withoutBacklog().conditions);
    return excerpt;
}

std::string queryOf(const std::set<SiteId>& sites) {
    return fmt::format("SELECT unnest('{{{}}}'::bigint[])",
                       fmt::join(sites | std::views::transform(&SiteId::value), ","));
}

} // namespace

Excerpt Excerpt::withoutBacklog() {
    return {.conditions = {{"builds", "action <> 'deploy' OR started_at IS NOT NULL"}}};
}

Excerpt Excerpt::withoutSites() {
    Excerpt excerpt{.otherTables = false};
    for (const std::string_view table :
         {"epochs", "apps", "controls", "schedules", "tokens", "windows", "sealing_keys", "destinations"}) {
        excerpt.conditions[table] = "true";
    }
    return excerpt;
}

Excerpt Excerpt::ofSecrets() {
    return {.conditions = {{"variables", "sealed_to <> ''"}}, .otherTables = false};
}

Excerpt Excerpt::ofEnvironmentsBehind() {
    constexpr std::string_view behind = "forgotten_at IS NULL AND (fate <> 'met' OR skipped_commit <> '')";
    Excerpt excerpt = ofSitesIn(fmt::format("SELECT site_id FROM environments WHERE {}", behind));
    // Only the commits that are wanted or live there are described.
    excerpt.conditions["commits"] =
        fmt::format("left(hash, 7) IN (SELECT left(unnest(ARRAY[wanted_commit, skipped_commit, "
                    "split_part(split_part(deployments, E'\\n', 1), ' ', 4)]), 7) FROM environments WHERE {} "
                    "UNION SELECT left(commit, 7) FROM builds WHERE finished_at IS NULL)",
                    behind);
    return excerpt;
}

Excerpt Excerpt::ofUnfinishedBuilds(std::string_view site) {
    Excerpt excerpt = ofSitesIn(fmt::format("SELECT id FROM sites WHERE {}", isTheSite));
    excerpt.site = foldCase(plainLine(site));
    return excerpt;
}

Excerpt Excerpt::ofApprovals() {
    return withoutBacklogOfSitesIn(
        "SELECT site_id FROM proposals UNION SELECT id FROM sites "
        "WHERE previews AND EXISTS (SELECT FROM pull_requests WHERE open AND from_fork)");
}

Excerpt Excerpt::ofSitesNamedIn(std::string_view table) {
    return withoutBacklogOfSitesIn(fmt::format("SELECT site_id FROM {}", table));
}

Excerpt Excerpt::ofSites(const std::set<SiteId>& sites) {
    return withoutBacklogOfSitesIn(queryOf(sites));
}

Excerpt Excerpt::ofFailures(const FailureHistory& history, Time since) {
    std::set<SiteId> sites;
    std::ranges::transform(history.failures, std::inserter(sites, sites.end()), &EndedBuild::site);
    for (const auto& [cause, builds] : history.successes) {
        std::ranges::transform(builds, std::inserter(sites, sites.end()), &EndedBuild::site);
    }
    Excerpt excerpt = withoutBacklogOfSitesIn(queryOf(sites) +
                                              " UNION SELECT site_id FROM environments WHERE cause_id <> 0");
    excerpt.conditions["commits"] = fmt::format(
        "left(hash, 7) IN (SELECT left(commit, 7) FROM builds WHERE cause_id <> 0 AND finished_at >= '{}')",
        formatTime(since));
    return excerpt;
}

Excerpt Excerpt::ofCommit(const std::string& hash) {
    return ofSitesIn(fmt::format("SELECT site_id FROM environments WHERE concat(wanted_commit, "
                                 "skipped_commit, deployments) ILIKE '%{0}%' "
                                 "UNION SELECT site_id FROM builds JOIN requests r ON build_id = builds.id "
                                 "WHERE r.commit <> '' AND lower(left(r.commit, 7)) = '{0}' "
                                 "UNION SELECT id FROM sites WHERE name IN ("
                                 "SELECT jsonb_path_query(passed_over, '$.*[*]') #>> '{{}}' FROM deliveries "
                                 "WHERE after_commit <> '' AND lower(left(after_commit, 7)) = '{0}')",
                                 hash.substr(0, 7)));
}

Excerpt Excerpt::ofSite(std::string_view name) {

    const auto its = [&](std::string_view column) {
        return fmt::format("(SELECT {} FROM sites WHERE {})", column, isTheSite);
    };
    const std::string itsApp = fmt::format("(SELECT app_id FROM instances WHERE id = {})", its("id"));
    const std::string concernsIt = fmt::format("scope_kind <> 'site' OR scope_name = {}", its("name"));
    // These are the names that the site's repository may go by.
    const std::string isItsRepository = fmt::format(
        R"(key IN ($2, {}, {}, (SELECT lower(repository COLLATE "C") FROM apps WHERE id = {})))",
        its(R"(lower(repository COLLATE "C"))"), its(R"(lower(platform_name COLLATE "C"))"), itsApp);
    const std::string ofItsRepository =
        fmt::format("repository_id IN (SELECT id FROM repositories WHERE {})", isItsRepository);
    return {.conditions = {{"epochs", "true"},
                           {"backends", "true"},
                           {"forges", "true"},
                           {"checks", "true"},
                           {"sealing_keys", "true"},
                           {"variables", "owner_kind <> 'site' OR owner_id = " + its("id")},
                           {"assessments", "environment_id IN (SELECT id FROM environments WHERE site_id = " +
                                               its("id") + ")"},
                           {"sites", std::string(isTheSite)},
                           {"instances", "id = " + its("id")},
                           {"apps", "id = " + itsApp},
                           {"builds", "site_id = " + its("id")},
                           {"environments", "site_id = " + its("id")},
                           {"proposals", "site_id = " + its("id")},
                           {"settings", concernsIt},
                           {"controls", concernsIt},
                           {"windows", concernsIt},
                           {"repositories", isItsRepository},
                           {"commits", ofItsRepository}},
            .otherTables = false,
            .site = foldCase(plainLine(name))};
}

} // namespace headgate
