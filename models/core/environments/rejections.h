#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// A commit that an environment was rolled back or reverted from is rejected there, and does not slip back in.

bool isRejected(const Environment& environment, const std::string& commit);
void reject(Environment& environment, const std::string& commit);
void liftRejection(Environment& environment, const std::string& commit);

/// Returns the deployment that is taken to be live, which passes over a rebuild of an unknown commit.
const Deployment* presumedLive(const Environment& environment);
/// Returns the newest deployment of another commit than the live one that is not rejected, or null. Its
/// commit may be unknown.
const Deployment* earlierDeployment(const Environment& environment);
/// Whether a build that did not succeed may have changed the site. It has not if it was never accepted, or
/// had yet to begin its publish step.
bool mayHaveChangedTheSite(const Build& build);

/// Rejects what an environment leaves as it goes back to a commit. That is the live commit or, if it stays on
/// that one, the deploys that were begun since.
void noteGoingBack(Draft& draft, Id<Environment> id, const std::string& to);

/// Why a request that names no commit rebuilds the live one, and not the branch's head.
enum class KeptBy { Nothing, Pin, Rejection, Hold };
KeptBy whatKeepsLive(const State& state, const Site& site, const std::string& branch, Source source);
/// Whether the head that such a request would build is, or may be, a rejected commit.
bool isHeadRejected(const State& state, const Environment& environment, Source source);

/// Says what keeps a waiting build that names no commit from building the head, as things stand now.
KeptBy whatKeepsLive(const State& state, const Build& build);
/// Returns the commit that such a build deploys instead, or an empty text if that is not known.
std::string commitToKeep(const State& state, const Build& build);

} // namespace headgate
