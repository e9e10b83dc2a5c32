#pragma once

#include "models/core/reasons.h"

namespace headgate {

// Rows with their references spelled out, so that they can be shown away from the State.

struct BuildView {
    Build build;
    std::string site;
    std::vector<Reason> reasons;
};

struct InstanceView {
    Instance instance;
    std::string name;
    std::string app;
};

inline BuildView viewOf(const State& state, const Build& build, Time now) {
    return {build, state.at(build.site).name, reasonsFor(state, build, now)};
}

inline InstanceView viewOf(const State& state, const Instance& instance) {
    return {instance, state.at(instance.site()).name, state.at(instance.app).name};
}

/// What a build works on: its branch or, for a whole site, "(create)" or "(remove)".
inline std::string describeWork(const Build& build) {
    return build.action == Action::Deploy ? build.branch : fmt::format("({})", nameOf(build.action));
}

/// The build that has waited longest; null if none waits.
inline const Build* oldestWaiting(const State& state) {
    for (const auto& [id, build] : state.all<Build>()) {
        if (build.waiting()) {
            return &build;
        }
    }
    return nullptr;
}

inline const Build* oldestWaiting(const State& state, SiteId site) {
    const auto& waiting = state.lane(site).waiting();
    return waiting.empty() ? nullptr : &state.at(*waiting.begin());
}

} // namespace headgate
