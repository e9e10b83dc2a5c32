#pragma once

#include "models/core/base/addresses.h"
#include "models/core/base/enums.h"
#include "models/core/base/field.h"
#include "models/core/base/ids.h"
#include "models/core/base/names.h"
#include "models/core/base/patterns.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// What happens when a newer commit arrives while its branch builds.
enum class Overlap {
    Wait,
    Replace,  ///< The older build is cancelled, if it has only just begun.
    Ordered,  ///< Both build, and they publish in order.
    Parallel, ///< Both build, and nothing is ordered.
};

constexpr auto enumNames(Overlap) {
    return spelled("wait", "replace", "ordered", "parallel");
}

struct Site {
    SiteId id;
    std::string name; ///< The name is unique, whatever its letter case.
    std::string backend;
    /// The default is Ordered if the back end has a publish step, and otherwise Wait.
    std::optional<Overlap> overlap;
    std::string team; ///< The team is in lower case. If it is empty, the site's app or name decides.
    std::vector<std::string> nightly; ///< The branches that the nightly pass builds.
    /// Only pushes to branches that fit these patterns build. With no pattern, all do.
    std::vector<std::string> branches;
    bool removed = false;
    bool retired = false; ///< The site is removed and has no unfinished build, so only the database keeps it.

    std::string platformName; ///< A renamed site keeps its first name here.
    /// The repository is "path" or "host:path". If it is empty, the app's is used, or else the site's name.
    std::string repository;
    /// The address is kept as given, without a password. It is empty if only a name was given.
    std::string repositoryUrl;
    std::optional<bool> follow; ///< By default, a site is followed if it was given a repository.
    Time followedSince;
    bool pushes = true;
    std::string production; ///< If this is empty, production is the repository's default branch.
    std::string standby;
    bool previews = false;
    std::string previewTitles; ///< A pattern that a pull request's title must fit.
    /// Deleting a branch that fits these patterns destroys its environment.
    std::vector<std::string> teardown;
    std::vector<std::string> skipMarkers; ///< These markers add to [skip deploy] and [deploy skip].
    std::string url;                      ///< This is a template for the addresses of its environments.
    bool autoRollback = false;
    std::string root;               ///< A checkout is built in this folder of the repository.
    std::vector<std::string> paths; ///< A push that changes none of these is skipped.
    // These three are the conditions on a commit for its production.
    std::vector<std::string> require;
    std::string after;
    bool approval = false;
    std::string nightlyAt; ///< If this is empty, its app or the nightly pass decides.
    std::string zone;
    std::optional<Time> nextNightlyAt;

    [[nodiscard]] bool setsConditions() const { return approval || !require.empty() || !after.empty(); }

    /// Returns the name that every hand-off uses for the site.
    [[nodiscard]] const std::string& nameOnPlatform() const {
        return platformName.empty() ? name : platformName;
    }

    [[nodiscard]] bool live() const { return !retired; }

    bool operator==(const Site&) const = default;
};

/// An edit of a site. Fields that are left out stay as they are.
struct SiteFields {
    std::string name;
    std::optional<std::string> backend;
    std::optional<int> cap;               ///< The cap is stored as a limit, and not with the site.
    std::optional<bool> parallelBranches; ///< Sets the overlap to parallel, or from that back to its default.
    std::optional<std::vector<std::string>> nightly;
    std::optional<std::vector<std::string>> branches;
    std::optional<std::string> repository;
    std::optional<std::optional<bool>> follow;
    std::optional<bool> pushes;
    std::optional<std::string> production;
    std::optional<std::string> standby;
    std::optional<bool> previews;
    std::optional<std::string> previewTitles;
    std::optional<std::vector<std::string>> teardown;
    std::optional<std::vector<std::string>> skipMarkers;
    std::optional<std::string> team;
    std::optional<std::optional<Overlap>> overlap;
    std::optional<std::string> url;
    std::optional<bool> autoRollback;
    std::optional<std::string> root;
    std::optional<std::vector<std::string>> paths;
    std::optional<std::vector<std::string>> require;
    std::optional<std::string> after;
    std::optional<bool> approval;
    std::optional<std::string> nightlyAt;
    std::optional<std::string> zone;
    bool freeHeld = false; ///< Confirms that the change may take waiting builds out of a pause or a window.

    bool operator==(const SiteFields&) const = default;
};

template <>
struct FieldTable<Site> {
    using Changes = SiteFields;

    static void forEach(auto visit) {
        using enum Field::Trait;
        visit(StoredField{Field("backend", "A back end of headgate.toml"), "the back end"}, &Site::backend,
              &SiteFields::backend);
        visit(StoredField{Field("team", "By default its app, or its name up to the first /", Nullable)
                              .clearedBy("--no-team", "Go back to that default"),
                          "the team",
                          checkTeamName,
                          {},
                          "team name"},
              &Site::team, &SiteFields::team);
        visit(StoredField{Field("overlap", "When a newer commit arrives while its branch builds",
                                Granted | Nullable),
                          "the overlap"},
              &Site::overlap, &SiteFields::overlap);
        visit(StoredField{Field("nightly", "Branches to build every night")
                              .clearedBy("--no-nightly", "Build no branch at night"),
                          "the nightly branches",
                          checkBranch,
                          {},
                          "nightly branches"},
              &Site::nightly, &SiteFields::nightly);
        visit(StoredField{Field("branches", "Build only pushes to these branches, such as main,release/*",
                                Granted)
                              .clearedBy("--all-branches", "Build pushes to every branch"),
                          "the branches that build", checkPattern},
              &Site::branches, &SiteFields::branches);
        visit(StoredField{Field("repository", "As owner/name, or its address; by default the site's name"),
                          "the repository",
                          nullptr,
                          {},
                          "git url"},
              &Site::repository, &SiteFields::repository);
        visit(StoredField{Field("follow", "Look for pushes on its forge; the default with a repository",
                                Granted),
                          "following"},
              &Site::follow, &SiteFields::follow);
        visit(
            StoredField{Field("pushes", "Whether pushes and pull requests build at all", Granted), "pushes"},
            &Site::pushes, &SiteFields::pushes);
        visit(StoredField{Field("production", "Its production branch; by default the repository's default"),
                          "the production branch",
                          checkBranch,
                          {},
                          "production branch"},
              &Site::production, &SiteFields::production);
        visit(StoredField{Field("standby", "Another branch that is never torn down"), "the standby branch",
                          checkBranch},
              &Site::standby, &SiteFields::standby);
        visit(StoredField{Field("previews", "Build pull requests as pr-N, and tear them down once closed",
                                Granted),
                          "previews"},
              &Site::previews, &SiteFields::previews);
        visit(
            StoredField{Field("preview_titles", "Preview only those whose title fits this pattern", Granted),
                        "the titles to preview", checkTitlePattern},
            &Site::previewTitles, &SiteFields::previewTitles);
        visit(StoredField{Field("teardown", "Tear down deleted branches that fit these, such as feature/*",
                                Granted)
                              .clearedBy("--no-teardown", "Tear down no branch"),
                          "the branches to tear down", checkPattern},
              &Site::teardown, &SiteFields::teardown);
        visit(StoredField{Field("skip_markers", "Besides [skip deploy], such as [skip ci]", Granted)
                              .clearedBy("--no-skip-markers", "Only the usual markers"),
                          "the skip markers", checkShortLine},
              &Site::skipMarkers, &SiteFields::skipMarkers);
        visit(StoredField{Field("url", "Where it is served, such as https://{branch}.{site}.example.org"),
                          "the address", checkAddressTemplate},
              &Site::url, &SiteFields::url);
        visit(StoredField{Field("auto_rollback", "Roll a deploy back that fails its checks", Granted),
                          "automatic rollback"},
              &Site::autoRollback, &SiteFields::autoRollback);
        visit(StoredField{Field("root", "The folder of the repository in which a checkout is built", Granted),
                          "the root", checkInnerPath},
              &Site::root, &SiteFields::root);
        visit(StoredField{Field("paths", "Skip a push that changes none of these, such as apps/blog,shared",
                                Granted)
                              .clearedBy("--all-paths", "Build a push whatever it changes"),
                          "the paths", checkInnerPath},
              &Site::paths, &SiteFields::paths);
        visit(StoredField{Field("require", "Deploy to production only once these CI results are green")
                              .clearedBy("--no-require", "Wait for no CI"),
                          "the required CI results", checkCiName},
              &Site::require, &SiteFields::require);
        visit(StoredField{Field("after", "Only once the commit has worked on SITE or SITE:BRANCH", Nullable)
                              .clearedBy("--no-after", "Wait for no other environment"),
                          "the environment that goes first", checkShortLine},
              &Site::after, &SiteFields::after);
        visit(
            StoredField{Field("approval", "Only once an operator has approved that very commit"), "approval"},
            &Site::approval, &SiteFields::approval);
        visit(StoredField{Field("nightly_at", "A nightly time of its own, such as 02:30", Nullable)
                              .clearedBy("--no-nightly-at", "Go back to the nightly pass's time"),
                          "the nightly time", checkTimeOfDay},
              &Site::nightlyAt, &SiteFields::nightlyAt);
        visit(StoredField{Field("zone", "The zone of that time, such as Europe/Zurich; by default UTC"),
                          "the zone"},
              &Site::zone, &SiteFields::zone);
    }
};

} // namespace headgate
