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
    bool ofClaims = false; ///< A flood whose subject is an app, not a site.
    bool ofTeam = false;   ///< A flood whose subject is a team.

    /// Whether builds are stopped, rather than slowed.
    [[nodiscard]] bool severe() const { return trouble <= Trouble::Stuck; }

    bool operator==(const Diagnosis&) const = default;
};

constexpr std::size_t mostOfOneTrouble = 5;

/// Its name, marked if it is paused: whoever reads of its trouble should know that someone has acted.
std::string backendLabelOf(const State& state, const std::string& backend);

/// Most urgent first, and the worst few of each trouble. Looks at every busy site once.
std::vector<Diagnosis> diagnose(const State& state, Time now);

} // namespace headgate
