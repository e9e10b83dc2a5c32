#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// Something that is wrong now, in plain words, with what an operator would act on.
struct Diagnosis {
    Trouble trouble = Trouble::NoScheduler;
    std::string subject; ///< A site, back end or app by name, or a build or control by id.
    std::string text;
    std::optional<BuildId> build;
    std::optional<ControlId> control;
    std::optional<RolloutId> rollout;
    /// The trouble is a flood of an app's claims, so the subject is an app and not a site.
    bool ofClaims = false;
    bool ofTeam = false; ///< The trouble is a team's flood, so the subject is a team.
    Id<Cause> cause;     ///< Most of the failures have this cause. It is 0 for other troubles.

    /// Whether builds are stopped, rather than slowed.
    [[nodiscard]] bool severe() const { return trouble <= Trouble::Stuck; }

    /// Whether an alert is about this trouble. One about failures follows their cause from a back end to its
    /// sites.
    [[nodiscard]] bool isOf(const Alert& alert) const {
        return trouble == alert.trouble &&
               (subject == alert.subject || (cause != Id<Cause>{} && cause == alert.cause));
    }

    bool operator==(const Diagnosis&) const = default;
};

constexpr std::size_t mostOfOneTrouble = 5;

/// Returns a back end's name, marked if it is paused, so that a reader of its trouble knows
/// that someone has acted.
std::string backendLabelOf(const State& state, const std::string& backend);

/// Returns the alert that records a trouble. It is null until a scheduler has noticed the trouble.
const Alert* alertOf(const State& state, const Diagnosis& diagnosis);

/// Returns the worst few cases of each trouble, most urgent first. It looks at every busy site once.
std::vector<Diagnosis> diagnose(const State& state, Time now);

} // namespace headgate
