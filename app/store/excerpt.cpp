#include "app/store/excerpt.h"

#include "models/core/base/text.h"

#include <fmt/format.h>

namespace headgate {

Excerpt Excerpt::withoutBacklog() {
    return {.conditions = {{"builds", "action <> 'deploy' OR started_at IS NOT NULL"}}};
}

Excerpt Excerpt::withoutSites() {
    Excerpt excerpt{.otherTables = false};
    for (const std::string_view table : {"epochs", "apps", "controls", "schedules", "tokens", "windows"}) {
        excerpt.conditions[table] = "true";
    }
    return excerpt;
}

Excerpt Excerpt::ofSite(std::string_view name) {
    constexpr std::string_view isTheSite = R"(lower(sites.name COLLATE "C") = $2 AND NOT sites.retired)";
    const auto its = [&](std::string_view column) {
        return fmt::format("(SELECT {} FROM sites WHERE {})", column, isTheSite);
    };
    const std::string itsApp = fmt::format("(SELECT app_id FROM instances WHERE id = {})", its("id"));
    const std::string concernsIt = fmt::format("scope_kind <> 'site' OR scope_name = {}", its("name"));
    return {
        .conditions =
            {{"epochs", "true"},
             {"backends", "true"},
             {"forges", "true"},
             {"sites", std::string(isTheSite)},
             {"instances", "id = " + its("id")},
             {"apps", "id = " + itsApp},
             {"builds", "site_id = " + its("id")},
             {"site_branches", "site_id = " + its("id")},
             {"settings", concernsIt},
             {"controls", concernsIt},
             {"windows", concernsIt},
             // Each name that the site's repository may go by.
             {"repositories",
              fmt::format(
                  R"(key IN ($2, {}, {}, (SELECT lower(repository COLLATE "C") FROM apps WHERE id = {})))",
                  its(R"(lower(repository COLLATE "C"))"), its(R"(lower(platform_name COLLATE "C"))"),
                  itsApp)}},
        .otherTables = false,
        .site = foldCase(plainLine(name))};
}

} // namespace headgate
