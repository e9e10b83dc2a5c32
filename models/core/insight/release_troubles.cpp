#include "models/core/insight/release_troubles.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/live.h"
#include "models/core/releases/halts.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/rollouts.h"

namespace headgate {

namespace {

/// Says what has gone wrong under a control. The text is empty if nothing has.
std::string failureUnder(const State& state, const Control& control) {
    constexpr std::size_t mostQuoted = 100;
    if (control.kind() == ControlKind::Halt) {
        return fmt::format("{} is in force, as {}", capitalised(nounFor(control)), control.reason);
    }
    if (const Rollout* rollout = control.rollout() ? state.find(*control.rollout()) : nullptr) {
        const std::string name = fmt::format("Rollout {} ({})", rollout->id.value, titleOf(*rollout));
        if (rollout->state == RolloutState::Halted) {
            return fmt::format("{} has halted: {}", name, describeHalt(state, *rollout));
        }
        const auto left = notesOf(state, rollout->id, TargetState::NotReverted, mostQuoted);
        return left.empty() ? ""
                            : fmt::format("{} could not be reverted on {}", name, describeFailures(left));
    }
    const Site* site = control.kind() == ControlKind::Pin ? state.siteNamed(control.scope.name) : nullptr;
    const Environment* branch =
        site ? environmentOf(state, site->id, control.get<effect::Pin>().branch) : nullptr;
    // While the pinned commit is still on its way, the failure is that of an earlier build.
    if (branch && branch->failing() && state.queue(site->id).deployingOn(branch->name).empty() &&
        !state.queue(site->id).waitingOn(branch->name, Action::Deploy)) {
        return fmt::format("The rollback of {} · {} to {} has failed ({}): {}", site->name, branch->name,
                           shortCommit(control.get<effect::Pin>().commit), label(*branch->failedBuild),
                           branch->error);
    }
    return "";
}

} // namespace

void findFailures(const State& state, Time now, std::vector<Diagnosis>& found) {
    constexpr std::size_t fewestSites = 4;
    for (const auto& [id, control] : state.all<Control>()) {
        if (std::string text = control.live() ? failureUnder(state, control) : ""; !text.empty()) {
            found.push_back({.trouble = Trouble::Failures,
                             .subject = std::to_string(id.value),
                             .text = std::move(text),
                             .control = id,
                             .rollout = control.rollout()});
        }
    }
    for (const auto& [id, run] : state.all<FailureRun>()) {
        const std::vector<SiteError> failures =
            run.live() && !run.source && now - run.at < 1h ? failuresOf(run) : std::vector<SiteError>();
        std::set<std::string> sites;
        std::ranges::transform(failures, std::inserter(sites, sites.end()), &SiteError::site);
        if (sites.size() >= fewestSites && 2 * failures.size() > run.sites.size()) {
            found.push_back(
                {Trouble::Failures, run.subject,
                 fmt::format("{} of the last {} builds on back end {} failed, of sites that were well: {}",
                             failures.size(), run.sites.size(), backendLabelOf(state, run.subject),
                             describeFailures(failures))});
        }
    }
}

void findOldPins(const State& state, Time now, std::vector<Diagnosis>& found) {
    for (const auto& [id, control] : state.all<Control>()) {
        if (control.live() && control.kind() == ControlKind::Pin && now - control.createdAt >= 24h) {
            found.push_back({.trouble = Trouble::OldPin,
                             .subject = std::to_string(id.value),
                             .text = fmt::format("Is this pin still needed? {}.", describe(control, now)),
                             .control = id});
        }
    }
}

} // namespace headgate
