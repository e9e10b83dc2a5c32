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

    /// Whether builds are stopped, rather than slowed.
    [[nodiscard]] bool severe() const { return trouble <= Trouble::Stuck; }

    bool operator==(const Diagnosis&) const = default;
};

constexpr std::size_t mostOfOneTrouble = 5;

/// Returns a back end's name, marked if it is paused, so that a reader of its trouble knows
/// that someone has acted.
std::string backendLabelOf(const State& state, const std::string& backend);

/// Returns the worst few cases of each trouble, most urgent first. It looks at every busy site once.
std::vector<Diagnosis> diagnose(const State& state, Time now);

} // namespace headgate
