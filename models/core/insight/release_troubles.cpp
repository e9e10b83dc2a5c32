#include "models/core/insight/release_troubles.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/checks/peers.h"
#include "models/core/checks/verdicts.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/causes.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/shapes.h"
#include "models/core/releases/halts.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/rollouts.h"
#include "models/core/state/repositories.h"

#include <ranges>

namespace headgate {

namespace {

/// Whether a site that a revert left out still has the release, whole or in part.
bool stillHasTheRelease(const State& state, const Rollout& rollout, const RolloutTarget& target) {
    const Environment* environment = environmentOf(state, target.site, target.branch);
    if (!environment || environment->gone()) {
        return false;
    }
    const std::string& release = target.commit.empty() ? rollout.commit : target.commit;
    const Deployment* live = presumedLive(*environment);
    const bool mendedSince = environment->results.ends_with(Environment::success);
    return live && !live->commit.empty() && !release.empty()
               ? isSameCommit(live->commit, release) ||
                     (!mendedSince && isSameCommit(live->commit, target.earlierCommit))
               : !mendedSince || environment->liveBuild() <= target.build;
}

/// Lists the sites that a revert has not put back, and that nothing else has. The text is empty if none is.
std::string failureOfRevert(const State& state, const Rollout& rollout) {
    constexpr std::size_t mostQuoted = 100;
    std::vector<SiteError> left;
    for (const TargetId id : targetsIn(state, rollout.id, TargetState::NotReverted)) {
        if (const RolloutTarget& target = state.at(id);
            left.size() < mostQuoted && stillHasTheRelease(state, rollout, target)) {
            left.push_back({state.at(target.site).name, target.note});
        }
    }
    return left.empty() ? ""
                        : fmt::format("Rollout {} ({}) could not be reverted on {}", rollout.id.value,
                                      titleOf(rollout), describeFailures(left));
}

Id<Cause> commonestCauseOf(const State& state, const std::vector<SiteError>& failures) {
    std::map<std::string, int> counts;
    for (const SiteError& failure : failures) {
        ++counts[shapeOf(failure.site, failure.error)];
    }
    const Cause* cause = causeWithShape(
        state, std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first);
    return cause ? cause->id : Id<Cause>{};
}

/// Says what has gone wrong under a control. The text is empty if nothing has.
std::string failureUnder(const State& state, const Control& control) {
    if (control.kind() == ControlKind::Halt) {
        return fmt::format("{} is in force, as {}", capitalised(nounFor(control)), control.reason);
    }
    if (const Rollout* rollout = control.rollout() ? state.find(*control.rollout()) : nullptr) {
        return rollout->state == RolloutState::Halted
                   ? fmt::format("Rollout {} ({}) has halted: {}", rollout->id.value, titleOf(*rollout),
                                 describeHalt(state, *rollout))
                   : failureOfRevert(state, *rollout);
    }
    const Site* site = control.kind() == ControlKind::Pin ? state.siteNamed(control.scope.name) : nullptr;
    const Environment* branch =
        site ? environmentOf(state, site->id, control.get<effect::Pin>().branch) : nullptr;
    // While the pinned commit is still on its way, the failure is that of an earlier build.
    if (branch && branch->failing() && branch->verdict() != CheckVerdict::Bad &&
        state.queue(site->id).deployingOn(branch->name).empty() &&
        !state.queue(site->id).waitingOn(branch->name, Action::Deploy)) {
        return fmt::format("The rollback of {} · {} to {} has failed ({}): {}", site->name, branch->name,
                           describeCommit(state, site->id, control.get<effect::Pin>().commit),
                           label(*branch->failedBuild), branch->error);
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
    for (const auto& [id, rollout] : state.all<Rollout>()) {
        if (std::string text = rollout.onlyReverts ? failureOfRevert(state, rollout) : ""; !text.empty()) {
            found.push_back({.trouble = Trouble::Failures,
                             .subject = fmt::format("rollout {}", id.value),
                             .text = std::move(text),
                             .rollout = id});
        }
        if (rollout.state == RolloutState::Paused && !rollout.why.empty()) {
            found.push_back(
                {.trouble = Trouble::Failures,
                 .subject = fmt::format("rollout {}", id.value),
                 .text = fmt::format("Rollout {} ({}) has paused itself: {}. {}", id.value, titleOf(rollout),
                                     rollout.why,
                                     describeFailures(notesOf(state, id, TargetState::Unproven, 100))),
                 .rollout = id});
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
            found.back().cause = commonestCauseOf(state, failures);
        }
    }
}

void findSpreadCauses(const State& state, Time /*now*/, std::vector<Diagnosis>& found) {
    for (const auto& [id, cause] : state.all<Cause>()) {
        const auto failing = failingInItsSpread(state, cause);
        if (failing.empty() || std::ranges::count(found, id, &Diagnosis::cause) > 0) {
            continue;
        }
        constexpr std::size_t mostNamed = 5;
        std::vector<std::string> names;
        for (const Environment* environment : failing | std::views::take(mostNamed)) {
            names.push_back(state.at(environment->site).name);
        }
        const std::string& error = failing.front()->error.str();
        const std::size_t quoted = error.find(beforeLogLine);
        found.push_back(
            {.trouble = Trouble::Failures,
             .subject = fmt::format("cause {}", id.value),
             .text = fmt::format(
                 "{} still {} by cause {}: {}.{}", counted(failing.size(), "site"),
                 failing.size() == 1 ? "fails" : "fail", id.value, listed(names, failing.size()),
                 quoted == std::string::npos ? ' ' + plainLine(error, 300) : error.substr(quoted)),
             .cause = id});
    }
}

void findSlowBackends(const State& state, Time now, std::vector<Diagnosis>& found) {
    constexpr std::size_t fewestSites = 4;
    for (const auto& [id, backend] : state.all<Backend>()) {
        std::set<std::string> sites;
        std::size_t slow = 0;
        for (const SiteId site : backend.slowRun) {
            if (state.find(site)) {
                sites.insert(state.at(site).name);
                ++slow;
            }
        }
        if (now - backend.slowAt < 1h && sites.size() >= fewestSites && 2 * slow >= backend.slowRun.size()) {
            found.push_back(
                {Trouble::Slow, backend.name,
                 fmt::format(
                     "{} of the last {} deploys on back end {} took at least twice their usual time: {}.",
                     slow, backend.slowRun.size(), backendLabelOf(state, backend.name),
                     listed({sites.begin(), sites.end()}))});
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

void findFailedTeardowns(const State& state, Time /*now*/, std::vector<Diagnosis>& found) {
    constexpr int failuresThatTrouble = 3;
    std::vector<SiteError> failures;
    for (const Id<Environment> id : state.releases().failedTeardowns) {
        if (const Environment& environment = state.at(id);
            environment.failedTeardowns >= failuresThatTrouble) {
            failures.push_back({fmt::format("{} · {}", state.at(environment.site).name, environment.name),
                                environment.error});
        }
    }
    if (!failures.empty()) {
        found.push_back({Trouble::Teardown, "",
                         "Teardowns keep failing, and are tried again: " + describeFailures(failures)});
    }
}

void findOutages(const State& state, Time /*now*/, std::vector<Diagnosis>& found) {
    std::map<std::string_view, std::vector<const Environment*>> byBackend;
    for (const Id<Assessment> id : state.releases().outages) {
        if (const std::string& backend = backendOf(state, state.at(id)); !backend.empty()) {
            byBackend[backend].push_back(&state.at(state.at(id).environment));
        }
    }
    for (const auto& [backend, waiting] : byBackend) {
        found.push_back({Trouble::Outage, std::string(backend),
                         fmt::format("The sites of back end {} seem to be down, so nothing is blamed or "
                                     "rolled back, and the verdict on {} waits. {}",
                                     backend, counted(waiting.size(), "deploy"), waiting.front()->finding)});
    }
}

void findBadDeploys(const State& state, Time now, std::vector<Diagnosis>& found) {
    std::size_t listed = 0;
    for (const Id<Environment> id : state.releases().failing) {
        const Environment& environment = state.at(id);
        const Site* site =
            environment.verdict() == CheckVerdict::Bad ? state.find(environment.site) : nullptr;
        const Instance* instance = state.find(Instance::idOf(environment.site));
        if (site && environment.name == productionBranchOf(state, *site) &&
            (!instance || instance->deployed()) && listed++ < mostOfOneTrouble) {
            found.push_back({Trouble::BadDeploy, site->name, describeBadDeploy(state, environment, now)});
        }
    }
}

void findSilentCi(const State& state, Time now, std::vector<Diagnosis>& found) {
    std::size_t listed = 0;
    for (auto next = state.all<Proposal>().begin();
         next != state.all<Proposal>().end() && listed < mostOfOneTrouble; ++next) {
        const Proposal& proposal = next->second;
        const auto waiting = proposal.live() && proposal.awaits == Awaits::Ci && now - proposal.at >= 1h
                                 ? state.queue(proposal.site).waitingOn(proposal.branch, Action::Deploy)
                                 : std::nullopt;
        const auto unmet = waiting && isSameCommit(state.at(*waiting).commit, proposal.commit)
                               ? unmetConditions(state, state.at(*waiting))
                               : std::vector<Unmet>();
        if (!unmet.empty() && unmet.front().silent) {
            const std::string& site = state.at(proposal.site).name;
            found.push_back({Trouble::NoCi, site,
                             fmt::format("{} has waited {}. {}. Check that CI runs, that the name is right, "
                                         "and that its results reach Headgate.",
                                         site, describe(now - proposal.at), unmet.front().text),
                             waiting});
            ++listed;
        }
    }
}

void findLostEvents(const State& state, Time now, std::vector<Diagnosis>& found) {
    for (const auto& [id, destination] : state.all<EventDestination>()) {
        const EventProgress& progress = destination.progress;
        const bool dropping = destination.droppedAt && now - *destination.droppedAt < 24h;
        if (destination.live() &&
            (dropping || (destination.failingSince && now - *destination.failingSince >= 10min))) {
            found.push_back(
                {Trouble::Events, destination.name,
                 fmt::format("Events for {}: {}{}", destination.name,
                             dropping ? fmt::format("{} have been dropped, the last {}. ", progress.dropped,
                                                    describeRelative(*destination.droppedAt, now))
                                      : "",
                             progress.fault.empty()
                                 ? "It takes them again."
                                 : fmt::format("up to {} wait: {}.", progress.waiting, progress.fault))});
        }
    }
}

} // namespace headgate
