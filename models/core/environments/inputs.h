#pragma once

#include "models/core/base/result.h"
#include "models/core/state/draft.h"

namespace headgate {

// These functions tell what a build of an environment gets besides its commit.

/// Returns the variables that are set for one owner, in no order.
std::vector<const Variable*> variablesOwnedBy(const State& state, const VariableOwner& owner);

/// Returns every variable of a site, of the team that it was given, and of its app, whatever their branches.
std::vector<const Variable*> variablesReaching(const State& state, const Site& site);

/// Returns the variables that a build of this branch gets, by name. A site's beats a team's, which beats an
/// app's, and within each the closer pattern wins. Names that the site's back end does not take are left out.
std::vector<const Variable*> variablesFor(const State& state, const Site& site, const std::string& branch);

const std::string& rootOf(const State& state, const Site& site);
const std::vector<std::string>& pathsOf(const State& state, const Site& site);

/// Returns a digest of the variables and the root, which is 0 if there are none.
int inputsFor(const State& state, const Site& site, const std::string& branch);

/// Whether what is live was built with other variables, or in another root, than a build would be now.
bool isOutdated(const State& state, const Environment& environment);

/// Whether any secret is sealed to another key than the leader's. This is quick.
bool hasLockedSecrets(const State& state);

/// Returns a secret that this build needs and that the leader cannot open, or null.
const Variable* lockedSecretOf(const State& state, const Build& build);

/// Returns the key to seal a new secret to: the leader's, else this machine's, else the last leader's.
Result<std::string> keyToSealTo(const State& state, Time now, const std::string& localKey);

/// Removes a variable. Its value leaves the row at once.
void removeVariable(Draft& draft, Id<Variable> id);

} // namespace headgate
