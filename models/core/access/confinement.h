#pragma once

#include "models/core/commands/commands.h"
#include "models/core/commands/context.h"
#include "models/core/commands/selection.h"

namespace headgate {

// These checks decide what a token that is confined to a site or a team may see and do. To such a token,
// nothing else exists.

/// A team's token has only the sites that were given the team: anyone could choose a name that falls into it.
bool isWithin(const Scope& confinement, const Site& site);
bool isWithin(const State& state, const Scope& confinement, SiteId site);
/// Whether every build that `scope` covers is of a site within the confinement.
bool isWithin(const State& state, const Scope& confinement, const Scope& scope);
/// Whether every site of the rollout is within the confinement.
bool isWithin(const State& state, const Scope& confinement, const Rollout& rollout);
/// Whether the control holds only sites within the confinement. A rollout's hold has the scope of all sites,
/// but holds only the rollout's.
bool isWithin(const State& state, const Scope& confinement, const Control& control);

/// Like existingSite(), but a site outside the confinement gets the same refusal as one that does not exist.
Result<const Site*> visibleSite(const State& state, const Scope& confinement, std::string_view name);
Result<const Team*> visibleTeam(const State& state, const Scope& confinement, std::string_view name);
Result<const Rollout*> visibleRollout(const State& state, const Scope& confinement, RolloutId id);
/// Works like BuildFilter::of(), but matches only builds within the confinement.
Result<BuildFilter> visibleBuilds(const State& state, const Scope& confinement, const BuildCriteria& criteria,
                                  std::optional<SiteId> removedSite);

} // namespace headgate
