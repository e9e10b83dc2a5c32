#pragma once

#include "models/core/base/text.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/deployments.h"
#include "models/core/environments/live.h"
#include "models/core/scheduling/instances.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

namespace headgate {

// Rows with their references spelled out, so that they can be shown away from the State.

struct BuildView {
    Build build;
    std::string site;
    std::vector<Reason> reasons;
    CommitFacts commit;
};

struct InstanceView {
    Instance instance;
    std::string name;
    std::string app;
    std::string url;
};

struct SiteView {
    Site site;
    Limit cap;
    int capRevision = 0;
    bool paused = false;
    bool backendConfigured = false;
    Load load;
    std::string repository;
    bool followed = false;
    bool failing = false;
    Limit timeout;
    std::string team;
    Overlap overlap = Overlap::Wait;
};

inline SiteView viewOf(const State& state, const Site& site) {
    const LimitKey cap = LimitKey::siteCap(site.name);
    const Backend* backend = state.backendNamed(site.backend);
    return {site,
            limitOf(state, cap),
            settingOf(state, cap).revision,
            isPaused(state, Scope::site(site.name)),
            backend && backend->configured,
            state.load(site.id),
            repositoryOf(state, site),
            follows(state, site) && forgeOf(state, foldCase(repositoryOf(state, site))),
            isFailing(state, site),
            limitOf(state, {LimitKind::BuildTimeout, Scope::site(site.name)}),
            state.teamOf(site.id).name,
            state.overlapOf(site)};
}

/// Returns the commit that a build was given or, failing that, turned out to build.
inline std::string commitToShow(const Build& build) {
    return build.commit.empty() ? deployedCommitOf(build) : build.commit;
}

inline BuildView viewOf(const State& state, const Build& build, Time now) {
    return {build, state.siteNameOf(build), reasonsFor(state, build, now),
            factsOf(state, build.site, commitToShow(build))};
}

/// Puts into public words each reason that could name anything outside the build's site,
/// for a confined token.
inline BuildView hidingOthers(BuildView view) {
    for (Reason& reason : view.reasons) {
        if (!reason.ofItsSite) {
            reason = {reason.code, capitalised(traitsOf(reason.code).publicWords)};
        }
    }
    return view;
}

inline InstanceView viewOf(const State& state, const Instance& instance) {
    InstanceView view{instance, state.at(instance.site()).name, state.at(instance.app).name,
                      addressOf(state, state.at(instance.site()), instance.branch)};
    view.instance.nextRedeployAt = nextRedeployOf(state, instance);
    return view;
}

/// What a build works on: its branch or, for a whole site, "(create)" or "(remove)".
inline std::string describeWork(const Build& build) {
    return build.action == Action::Deploy     ? build.branch
           : build.action == Action::Teardown ? build.branch + " (teardown)"
                                              : fmt::format("({})", nameOf(build.action));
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
    const auto& waiting = state.queue(site).waiting();
    return waiting.empty() ? nullptr : &state.at(*waiting.begin());
}

} // namespace headgate
