#include "models/core/insight/site_rules.h"

#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/pushes/reach.h"
#include "models/core/state/repositories.h"

namespace headgate {

std::string describePushRules(const State& state, const Site& site) {
    const Instance* instance = state.find(Instance::idOf(site.id));
    const std::string deaf = whyDeaf(state, site);
    std::vector<std::string> parts{
        fmt::format("Repository {}{}", repositoryOf(state, site), follows(state, site) ? ", followed" : ""),
        !deaf.empty()            ? "builds no push: " + deaf
        : !site.branches.empty() ? "builds pushes to " + listed(site.branches)
        : instance               ? "builds pushes to " + instance->branch
                                 : "builds pushes to every branch"};
    const auto addIf = [&](bool applies, std::string text) {
        if (applies) {
            parts.push_back(std::move(text));
        }
    };
    const Conditions conditions = conditionsOf(state, site);
    addIf(!pathsOf(state, site).empty(), "only changes to " + listed(pathsOf(state, site)));
    addIf(!site.skipMarkers.empty(), "also skips " + listed(site.skipMarkers));
    addIf(site.previews, site.previewTitles.empty() ? "previews pull requests"
                                                    : "previews pull requests titled " + site.previewTitles);
    parts.push_back("production is " + productionBranchOf(state, site));
    addIf(!conditions.require.empty(), "needs green " + listed(conditions.require));
    addIf(!conditions.after.empty(), "comes after " + conditions.after);
    addIf(conditions.approval, "needs approval");
    return fmt::format("{}", fmt::join(parts, " · "));
}

std::vector<std::string> describeHoldsOn(const State& state, const Site& site, Time now) {
    std::vector<std::string> holds;
    for (const Scope& scope : {Scope::site(site.name), Scope::team(state.teamOf(site.id).name),
                               Scope::backend(site.backend), Scope::all()}) {
        for (const Control* control : state.controlsOn(scope)) {
            if (control->pauses() || control->kind() == ControlKind::Window) {
                holds.push_back(describe(*control, now));
            }
        }
    }
    return holds;
}

} // namespace headgate
