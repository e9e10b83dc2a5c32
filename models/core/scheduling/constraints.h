#pragma once

#include "models/core/scheduling/reasons.h"
#include "models/core/state/state.h"

namespace headgate {

/// A constraint is asked about a subject: one waiting build, or the builds of one site, team or StartGroup.
struct Subject {
    const State& state;
    Time now;
    const std::string& backend;
    std::optional<Gate> gate;
    const Team* team = nullptr;
    const Site* site = nullptr;
    const Build* build = nullptr;
    bool republishes = false;

    static Subject of(const State& state, const Build& build, Time now) {
        const Site& site = state.at(build.site);
        return {state, now,    site.backend,       build.gate(), &state.teamOf(site.id),
                &site, &build, build.republishes()};
    }

    static Subject of(const State& state, const Site& site, Time now) {
        return {state, now, site.backend, std::nullopt, &state.teamOf(site.id), &site};
    }

    [[nodiscard]] Placement placement() const {
        return {site ? site->name : std::string_view(), backend, gate,
                team ? team->name : std::string_view()};
    }
};

/// Says what a constraint looks at. A constraint that needs a site or a build is asked again only when that
/// site changes, and likewise for a team. So nothing else may change its answer.
enum class Needs { Group, Team, Site, Build };

constexpr Needs needsOf(ScopeKind about) {
    return about == ScopeKind::Site ? Needs::Site : about == ScopeKind::Team ? Needs::Team : Needs::Group;
}

enum class Nature {
    Fault,    ///< Something is broken.
    Decision, ///< It lasts until a person acts.
    Rate,     ///< Time alone lifts it.
    Turn,     ///< Another build must end first, whatever the caps.
    Room,     ///< A cap is reached.
};

/// One thing that can keep a build from starting. Starts, reasons, ageing, ramps and passes all read the one
/// list of these, and so do estimates and previews, which run them.
struct Constraint {
    ReasonCode code;
    ScopeKind about;
    Needs needs;
    Nature nature;
    bool (*blocks)(const Subject&, ScopeKind about);
    /// Gives the reasons for waiting. The subject must have a build that this constraint blocks.
    std::vector<Reason> (*explain)(const Subject&, ScopeKind about);
    bool yieldsToStartNow = true;
    /// If this note is set, passes skip the work that the constraint blocks, and list it under the note.
    std::string passNote;
    /// A constraint that comes from a control need not be asked while no control is in force.
    bool isOfAControl = false;

    [[nodiscard]] bool holds(const Subject& subject) const {
        return !(subject.republishes && traitsOf(code).ofBuilders) && blocks(subject, about);
    }
};

const std::vector<Constraint>& constraints();
/// Returns the constraints that could block anything in this state.
const std::vector<const Constraint*>& constraintsToAsk(const State& state);

/// Returns the first constraint that `matter` accepts and that blocks the subject, or null. A constraint that
/// needs more than the subject has is not asked.
template <class Predicate>
const Constraint* firstBlocking(const Subject& subject, Predicate matter) {
    const Needs has = subject.build  ? Needs::Build
                      : subject.site ? Needs::Site
                      : subject.team ? Needs::Team
                                     : Needs::Group;
    for (const Constraint* constraint : constraintsToAsk(subject.state)) {
        if (constraint->needs <= has && matter(*constraint) && constraint->holds(subject)) {
            return constraint;
        }
    }
    return nullptr;
}

inline const Constraint* firstBlocking(const Subject& subject) {
    return firstBlocking(subject, [](const Constraint&) { return true; });
}

/// The window for production branches that holds this build; null if there is none.
const Control* productionWindowOver(const State& state, const Build& build);

/// Whether this constraint is the site's cap, the only one that lending and a site's backlog drain exceed.
inline bool isSiteSlots(const Constraint& constraint) {
    return constraint.about == ScopeKind::Site && constraint.nature == Nature::Room;
}

} // namespace headgate
