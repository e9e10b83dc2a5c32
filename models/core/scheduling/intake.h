#pragma once

#include "models/core/commands/context.h"

namespace headgate {

struct BuildRequest {
    SiteId site;
    std::string branch;
    std::string commit;
    Action action = Action::Deploy;
    Source source = Source::Manual;
    std::optional<BuildId> retryOf;
    std::int64_t turn = 0;
    std::string key;
    bool pastLimit = false;            ///< The request is accepted even at the site's waiting limit.
    std::optional<std::int64_t> order; ///< A retry keeps the order of the build that it repeats.
    /// The branch itself has moved. So the request revives an environment that is wanted gone, and without a
    /// commit it means the head even under a rollout's hold.
    bool pushed = false;
    bool approved = false; ///< An operator has approved this commit of a fork's pull request.
};

/// Joins the branch's waiting build, or records a new one. Every request comes this way, whatever its source.
Result<BuildId> intake(const Context& context, const BuildRequest& ask);

/// Merges a newer request into a waiting build.
void join(Build& waiting, const Build& newer);

/// Cancels the waiting deploys of a branch, also a parked one, and returns them.
std::vector<BuildId> cancelWaitingDeploys(Draft& draft, SiteId site, const std::string& branch,
                                          std::string_view message);

/// Makes a build final, which frees its slots, and tells its instance.
void finish(Draft& draft, BuildId id, BuildState state, std::string_view message);

/// Cancels a site's waiting builds, and returns how many there were.
std::size_t cancelWaiting(Draft& draft, SiteId site, std::string_view message);

/// Moves a build to the front. With `inTeam` it takes only its own team's next turn.
void moveToFront(Draft& draft, BuildId id, Time at, bool inTeam);

} // namespace headgate
