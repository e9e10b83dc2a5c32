#pragma once

#include "models/core/base/addresses.h"
#include "models/core/base/enums.h"
#include "models/core/base/field.h"
#include "models/core/base/ids.h"
#include "models/core/base/names.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// What an operator decides about an app.
struct AppPolicy {
    std::string backend;
    std::string branch = "main";     ///< New instances get this branch.
    std::optional<int> redeployDays; ///< If this is unset, instances are never redeployed on schedule.
    std::optional<int> betaDays;     ///< If this is unset, beta instances follow redeployDays.
    std::optional<int> pool;         ///< Without this target, the pool is neither filled nor shed.
    std::optional<int> refreshDays;  ///< If this is unset, unclaimed instances never go stale.
    bool prewarm = true;             ///< Whether instances can be created ahead of a claim.

    std::string repository; ///< Instances with no repository of their own use this one.
    bool pushes = false;    ///< Whether its instances build pushes.
    std::string url;        ///< Instances with no address of their own use this template.
    bool autoRollback = false;
    std::string root; ///< Instances with no root of their own use this one, and likewise the paths.
    std::vector<std::string> paths;
    // Instances have these conditions, unless they set their own.
    std::vector<std::string> require;
    std::string after;
    bool approval = false;
    std::string nightlyAt;
    std::string zone;
    std::optional<int> trialDays;   ///< If this is set, a claim begins a trial.
    std::string removeExpiredAfter; ///< This is a span, such as "14d". If it is empty, expired trials stay.

    [[nodiscard]] bool setsConditions() const { return approval || !require.empty() || !after.empty(); }

    bool operator==(const AppPolicy&) const = default;
};

/// An edit of an app's policy. Fields that are left out stay as they are.
struct AppFields {
    std::optional<std::string> backend;
    std::optional<std::string> branch;
    std::optional<std::optional<int>> redeployDays;
    std::optional<std::optional<int>> betaDays;
    std::optional<std::optional<int>> pool;
    std::optional<std::optional<int>> refreshDays;
    std::optional<bool> prewarm;
    std::optional<std::string> repository;
    std::optional<bool> pushes;
    std::optional<std::string> url;
    std::optional<bool> autoRollback;
    std::optional<std::string> root;
    std::optional<std::vector<std::string>> paths;
    std::optional<std::vector<std::string>> require;
    std::optional<std::string> after;
    std::optional<bool> approval;
    std::optional<std::string> nightlyAt;
    std::optional<std::string> zone;
    std::optional<std::optional<int>> trialDays;
    std::optional<std::string> removeExpiredAfter;
};

template <>
struct FieldTable<AppPolicy> {
    using Changes = AppFields;

    static void forEach(auto visit) {
        using enum Field::Trait;
        constexpr std::pair days{1, 3650};
        visit(StoredField{Field("backend", "The back end of its new instances"), "the back end"},
              &AppPolicy::backend, &AppFields::backend);
        visit(StoredField{Field("branch", "The branch of its new instances; by default main"), "the branch",
                          checkBranch},
              &AppPolicy::branch, &AppFields::branch);
        visit(StoredField{Field("redeploy_days", "Days between an instance's redeploys", Nullable)
                              .clearedBy("--no-redeploy-days", "Never redeploy on a schedule"),
                          "the days between redeploys", nullptr, days},
              &AppPolicy::redeployDays, &AppFields::redeployDays);
        visit(StoredField{Field("beta_days", "The same for beta instances", Nullable)
                              .clearedBy("--no-beta-days", "Redeploy betas like the others"),
                          "the days between beta redeploys", nullptr, days},
              &AppPolicy::betaDays, &AppFields::betaDays);
        visit(StoredField{Field("pool", "Unclaimed instances to keep ready, for this app", Nullable)
                              .clearedBy("--no-pool", "Neither fill nor shed its pool"),
                          "the pool's target",
                          nullptr,
                          {0, 10'000}},
              &AppPolicy::pool, &AppFields::pool);
        visit(
            StoredField{Field("refresh_days", "Days after which an unclaimed instance is replaced", Nullable)
                            .clearedBy("--no-refresh-days", "Never replace one"),
                        "the days until an instance is stale", nullptr, days},
            &AppPolicy::refreshDays, &AppFields::refreshDays);
        visit(
            StoredField{Field("prewarm", "Whether instances can be created ahead of a claim"), "pre-warming"},
            &AppPolicy::prewarm, &AppFields::prewarm);
        visit(StoredField{Field("repository", "The repository of its instances"), "the repository"},
              &AppPolicy::repository, &AppFields::repository);
        visit(StoredField{Field("pushes", "Whether its instances build pushes; by default not"), "pushes"},
              &AppPolicy::pushes, &AppFields::pushes);
        visit(StoredField{Field("url", "Where its instances are served, such as https://{site}.example.org"),
                          "the address", checkAddressTemplate},
              &AppPolicy::url, &AppFields::url);
        visit(StoredField{Field("auto_rollback", "Roll a deploy back that fails its checks"),
                          "automatic rollback"},
              &AppPolicy::autoRollback, &AppFields::autoRollback);
        visit(StoredField{Field("root", "The folder of the repository in which a checkout is built"),
                          "the root", checkInnerPath},
              &AppPolicy::root, &AppFields::root);
        visit(StoredField{Field("paths", "Skip a push that changes none of these, such as apps/blog,shared")
                              .clearedBy("--all-paths", "Build a push whatever it changes"),
                          "the paths", checkInnerPath},
              &AppPolicy::paths, &AppFields::paths);
        visit(StoredField{Field("require", "Deploy to production only once these CI results are green")
                              .clearedBy("--no-require", "Wait for no CI"),
                          "the required CI results", checkCiName},
              &AppPolicy::require, &AppFields::require);
        visit(StoredField{Field("after", "Only once the commit has worked on SITE or SITE:BRANCH", Nullable)
                              .clearedBy("--no-after", "Wait for no other environment"),
                          "the environment that goes first", checkShortLine},
              &AppPolicy::after, &AppFields::after);
        visit(
            StoredField{Field("approval", "Only once an operator has approved that very commit"), "approval"},
            &AppPolicy::approval, &AppFields::approval);
        visit(StoredField{Field("nightly_at", "A nightly time of its own, such as 02:30", Nullable)
                              .clearedBy("--no-nightly-at", "Give its instances no nightly"),
                          "the nightly time", checkTimeOfDay},
              &AppPolicy::nightlyAt, &AppFields::nightlyAt);
        visit(StoredField{Field("zone", "The zone of that time, such as Europe/Zurich; by default UTC"),
                          "the zone"},
              &AppPolicy::zone, &AppFields::zone);
        visit(StoredField{Field("trial_days", "Days after which a newly claimed instance expires", Nullable)
                              .clearedBy("--no-trial-days", "Begin no trial with a claim"),
                          "the days of a trial", nullptr, days},
              &AppPolicy::trialDays, &AppFields::trialDays);
        visit(StoredField{Field("remove_expired_after",
                                "Destroy a trial so long after it expired, such as 14d", Nullable)
                              .clearedBy("--keep-expired", "Destroy no expired trial"),
                          "the time until an expired trial is destroyed", checkSpanText},
              &AppPolicy::removeExpiredAfter, &AppFields::removeExpiredAfter);
    }
};

/// A template from which instances are made.
struct App {
    AppId id;
    std::string name;
    AppPolicy policy;
    std::int64_t serial = 0; ///< The number in the name of its newest instance.
    int failures = 0;        ///< Rounds of failed creations since the last success.
    std::optional<Time> retryAt;
    /// A retired app makes and redeploys no more instances, but keeps those that it has.
    bool retired = false;
    std::optional<Time> nextNightlyAt;

    [[nodiscard]] bool backingOff(Time now) const { return retryAt && now < *retryAt; }

    /// A batch that fails together is one round of failure, not ten.
    void noteFailedCreation(Time now) {
        if (!backingOff(now)) {
            retryAt = now + backOff(++failures, 2min, 6h);
        }
    }

    bool operator==(const App&) const = default;
};

enum class InstanceStatus { Creating, Unclaimed, Claimed, Removing, Removed, Failed };

constexpr auto enumNames(InstanceStatus) {
    return spelled("creating", "unclaimed", "claimed", "removing", "removed", "failed");
}

/// An instance holds the extra fields of a site that was made from an app. It shares the site's id.
struct Instance {
    Id<Instance> id;
    AppId app;
    InstanceStatus status = InstanceStatus::Claimed;
    std::string branch;
    Time createdAt;
    std::optional<Time> claimedAt; ///< Once set, someone's content may be in it: it never joins a pool again.
    std::optional<Time> lastDeployedAt;
    std::optional<Time> nextRedeployAt;
    bool trial = false;
    bool beta = false;
    int failures = 0; ///< Redeploys that failed since the last success.
    bool lastDeployFailed = false;
    std::optional<int> scheduledDays; ///< The interval that was in force when nextRedeployAt was set.
    /// This is the latest build that was to create the instance. An imported instance has none.
    std::optional<BuildId> creation;
    bool foreign = false;   ///< Its creation found that the platform has someone else's project of that name.
    bool handedOut = false; ///< A claim took it. An instance that was imported as claimed has this unset.
    std::optional<Time> expiresAt; ///< Only a trial has this.
    bool expired = false;
    std::optional<BuildId> removal; ///< This build was recorded to destroy it, because it had expired.

    static Id<Instance> idOf(SiteId site) { return {site.value}; }

    [[nodiscard]] SiteId site() const { return {id.value}; }

    [[nodiscard]] bool live() const { return status != InstanceStatus::Removed; }

    [[nodiscard]] bool deployed() const {
        return status == InstanceStatus::Unclaimed || status == InstanceStatus::Claimed;
    }

    /// Whether the instance counts towards its app's pool target.
    [[nodiscard]] bool pooled() const {
        return status == InstanceStatus::Unclaimed || (status == InstanceStatus::Creating && !claimedAt);
    }

    bool operator==(const Instance&) const = default;
};

} // namespace headgate
