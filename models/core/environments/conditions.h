#pragma once

#include "models/core/base/result.h"
#include "models/core/state/state.h"

namespace headgate {

// These functions tell whether a commit may go to a production that has conditions.

/// A site's own conditions, or else those of its app.
struct Conditions {
    std::vector<std::string> require;
    std::string after;
    bool approval = false;
};

Conditions conditionsOf(const State& state, const Site& site);
bool hasConditions(const State& state, const Site& site, const std::string& branch);

/// An environment as `after` names it. Its site is null if there is no such site.
struct NamedPlace {
    const Site* site = nullptr;
    std::string branch;
};

NamedPlace placeNamed(const State& state, const std::string& text);
/// Refuses an `after` that leads round in a circle, or with `mustExist` to no site.
Result<> checkAfter(const State& state, const std::string& after, bool mustExist);
/// Says why a commit has not shown that it works in that environment. The text is empty if it has.
std::string whyNotProvenOn(const State& state, const NamedPlace& place, const std::string& commit);

/// Returns a site's proposals, the latest request first.
std::vector<const Proposal*> proposalsOf(const State& state, SiteId site);
const Proposal* proposalOf(const State& state, SiteId site, const std::string& commit);

/// Returns the forge that can be asked about a site's CI and commits, or null.
const Forge* forgeToAsk(const State& state, const Site& site);
const KnownCommit* knownCommitOf(const State& state, const Site& site, const std::string& commit);

struct Unmet {
    Awaits kind = Awaits::Nothing;
    std::string text;
    bool silent = false; ///< A required CI result has never been heard of.
    bool red = false;
};

/// With `approved`, the commit needs no approval of its own.
std::vector<Unmet> unmetConditions(const State& state, const Site& site, const std::string& commit,
                                   bool approved = false);
/// Returns what a waiting build's own commit lacks. A rollback, a revert and a rebuild lack nothing.
std::vector<Unmet> unmetConditions(const State& state, const Build& build);

/// Whether a proposal may be deployed in place of a newer commit, once it meets the conditions.
bool isInTheRunning(const State& state, const Proposal& proposal);
/// Whether the branch has moved on from a proposal, and the forge has yet to say that it still contains it.
bool needsTracing(const State& state, const Proposal& proposal);

/// What a waiting build can deploy now.
struct Choice {
    enum class Kind { Nothing, Own, Earlier, Rebuild };

    Kind kind = Kind::Own;
    const Proposal* earlier = nullptr;
};

Choice choiceFor(const State& state, const Build& build);

inline bool awaitsConditions(const State& state, const Build& build) {
    return state.releases().withConditions > 0 && choiceFor(state, build).kind == Choice::Kind::Nothing;
}

} // namespace headgate
