#pragma once

#include "models/core/base/enums.h"
#include "models/core/records/gate.h"

namespace headgate {

/// What asked for a build. Each value has a row in `sourceTraits`, in the same order.
enum class Source {
    Push,
    Manual,
    Api,
    SiteCreated,
    SiteUpdated,
    Domain,
    Claim,
    Redeploy,
    Prewarm,
    Nightly,
    Removal,
    External,
    BulkPush,
    Rollback,
    Rollout,
    Revert,
    Hook
};

struct SourceTraits {
    std::string_view name;
    std::optional<Gate> gate; ///< Bulk work stands behind a gate. A source with none is interactive.
    bool requestable = false; ///< People and scripts may name it. Only Headgate records the other sources.
    bool rebuilds = false; ///< With no commit it means "build the live commit again", not "build the head".
    bool pushed = false;   ///< It carries the head of a branch.
    bool ofRollout = false;
    bool goesBack = false; ///< It deploys an earlier commit on purpose.
};

inline constexpr std::array<SourceTraits, 17> sourceTraits{{
    {.name = "push", .requestable = true, .pushed = true},
    {.name = "manual", .requestable = true},
    {.name = "api", .requestable = true},
    {.name = "site-created", .requestable = true, .rebuilds = true},
    {.name = "site-updated", .requestable = true, .rebuilds = true},
    {.name = "domain", .requestable = true, .rebuilds = true},
    {.name = "claim", .rebuilds = true},
    {.name = "redeploy", .gate = Gate::Redeploy, .requestable = true, .rebuilds = true},
    {.name = "prewarm", .gate = Gate::Prewarm, .rebuilds = true},
    {.name = "nightly", .gate = Gate::Nightly, .requestable = true, .rebuilds = true},
    {.name = "removal", .gate = Gate::Prewarm, .rebuilds = true},
    {.name = "external"},
    {.name = "bulk-push", .gate = Gate::Push, .pushed = true},
    {.name = "rollback", .goesBack = true},
    {.name = "rollout", .gate = Gate::Redeploy, .ofRollout = true},
    {.name = "revert", .gate = Gate::Push, .ofRollout = true, .goesBack = true},
    {.name = "hook", .rebuilds = true},
}};

constexpr auto enumNames(Source) {
    constexpr auto names = namesIn(sourceTraits);
    return names;
}

constexpr const SourceTraits& traitsOf(Source source) {
    return sourceTraits.at(static_cast<std::size_t>(source));
}

constexpr std::optional<Gate> gateOf(Source source) {
    return traitsOf(source).gate;
}

/// What a build does. Each value has a row in `actionTraits`, in the same order.
enum class Action { Deploy, Create, Remove, Teardown };

struct ActionTraits {
    std::string_view name;
    bool ofOneBranch = false; ///< The other actions work on a whole site.
    bool deploys = false;     ///< If it succeeds, a commit is live. The other actions destroy something.
};

inline constexpr std::array<ActionTraits, 4> actionTraits{{
    {.name = "deploy", .ofOneBranch = true, .deploys = true},
    {.name = "create", .deploys = true},
    {.name = "remove"},
    {.name = "teardown", .ofOneBranch = true},
}};

constexpr auto enumNames(Action) {
    constexpr auto names = namesIn(actionTraits);
    return names;
}

constexpr const ActionTraits& traitsOf(Action action) {
    return actionTraits.at(static_cast<std::size_t>(action));
}

} // namespace headgate
