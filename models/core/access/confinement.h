#pragma once

#include "models/core/commands/commands.h"
#include "models/core/commands/context.h"
#include "models/core/commands/selection.h"

namespace headgate {

// What a token that is confined to a site, or to a team, may see and do. To it, all else does not exist.

/// A team's token has only the sites that were given the team: anyone could choose a name that falls into it.
bool isWithin(const Scope& confinement, const Site& site);
bool isWithin(const State& state, const Scope& confinement, SiteId site);
/// Whether every build that `scope` covers is.
bool isWithin(const State& state, const Scope& confinement, const Scope& scope);
/// Whether every site of the rollout is.
bool isWithin(const State& state, const Scope& confinement, const Rollout& rollout);
/// Whether all that the control holds is. A rollout's hold is stored for all sites, and holds only its own.
bool isWithin(const State& state, const Scope& confinement, const Control& control);

/// As existingSite(), to which a site outside the confinement is not there.
Result<const Site*> visibleSite(const State& state, const Scope& confinement, std::string_view name);
Result<const Rollout*> visibleRollout(const State& state, const Scope& confinement, RolloutId id);
/// As BuildFilter::of(), for the builds within.
Result<BuildFilter> visibleBuilds(const State& state, const Scope& confinement, const BuildCriteria& criteria,
                                  std::optional<SiteId> removedSite);

/// Refuses what a confined actor may not do. Whatever is not expressly allowed is refused.
Result<> checkConfinement(const Context& context, const Command& command);

} // namespace headgate
