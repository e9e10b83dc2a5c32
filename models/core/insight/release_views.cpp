#include "models/core/insight/release_views.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/environments/wanted.h"
#include "models/core/insight/environment_views.h"
#include "models/core/releases/held_targets.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/rollouts.h"
#include "models/core/releases/wave_checks.h"

#include <fmt/ranges.h>

namespace headgate {

int RolloutView::count(TargetState state, std::optional<int> wave) const {
    int total = 0;
    for (int number = 0; const std::vector<int>& counts : waves) {
        total += wave.value_or(number) == number ? counts.at(static_cast<std::size_t>(state)) : 0;
        ++number;
    }
    return total;
}

int RolloutView::targets(std::optional<int> wave) const {
    int total = 0;
    for (const TargetState each : allOf<TargetState>()) {
        total += count(each, wave);
    }
    return total;
}

bool awaitsRevert(const Rollout& rollout, TargetState state) {
    return rollout.state == RolloutState::Reverting && state == TargetState::Succeeded;
}

std::string inWords(const Rollout& rollout, TargetState state) {
    return awaitsRevert(rollout, state) ? "to go back" : replaced(std::string(nameOf(state)), "_", " ");
}

std::string RolloutView::describeWave(int wave) const {
    std::vector<std::string> parts;
    for (const TargetState each : allOf<TargetState>()) {
        if (each != TargetState::Waiting && count(each, wave) > 0) {
            parts.push_back(fmt::format("{} {}", count(each, wave), inWords(rollout, each)));
        }
    }
    if (wave > rollout.wave && count(TargetState::Waiting, wave) > 0) {
        parts.insert(parts.begin(), "not begun");
    }
    return fmt::format("{}{}{}", counted(static_cast<std::size_t>(targets(wave)), "site"),
                       parts.empty() ? "" : " · ", fmt::join(parts, ", "));
}

std::string standingOf(const State& state, const Rollout& rollout, Time now) {
    const auto count = [&](TargetState each) { return countTargets(state, rollout.id, each); };
    const std::string wave = fmt::format("wave {} of {}", rollout.wave + 1, rollout.waves);
    std::string tally = fmt::format("{} of {} succeeded", count(TargetState::Succeeded),
                                    countTargets(state, rollout.id) - count(TargetState::PassedOver));
    for (const TargetState each : {TargetState::Failed, TargetState::Checking, TargetState::Unproven}) {
        tally += count(each) > 0 ? fmt::format(", {} {}", count(each), nameOf(each)) : "";
    }
    switch (rollout.state) {
    case RolloutState::Running:
        if (meetsAnOutage(state, rollout)) {
            return fmt::format("Waiting in {} for an outage to end: {}", wave, tally);
        }
        if (const auto holds = holdsOf(state, rollout);
            rollout.resolving.empty() && !holds.empty() &&
            (holdOfAll(state, rollout) || count(TargetState::Building) + count(TargetState::Waiting) == 0)) {
            const auto end = holds.front()->expiresAt;
            return fmt::format(
                "Waiting in {} for {}{} to end{}: {}", wave, nounFor(*holds.front()),
                holds.size() > 1 ? fmt::format(" and {} more", holds.size() - 1) : "",
                end ? ", at " + formatTime(*end).substr(0, 16).replace(10, 1, " ") + " UTC" : "", tally);
        }
        return rollout.resolving.empty() ? fmt::format("Running {}: {}", wave, tally)
                                         : "Waiting for the forge to tell the head";
    case RolloutState::Baking:
        if (rollout.checkedAgain) {
            return fmt::format("Checking {} again{}", wave,
                               meetsAnOutage(state, rollout) ? ", once an outage has ended" : "");
        }
        return fmt::format("Baking after {}; the next begins in {}", wave,
                           describe(rollout.nextAt.value_or(now) - now));
    case RolloutState::Paused:
        return fmt::format("Paused in {}: {}", wave, rollout.why.empty() ? tally : rollout.why);
    case RolloutState::Halted:
        return "Halted: " + rollout.why;
    case RolloutState::Done:
    case RolloutState::Cancelled:
        return fmt::format("{}: {}", capitalised(nameOf(rollout.state)), tally);
    case RolloutState::Reverting:
    case RolloutState::Reverted:
        break;
    }
    const int toGo = count(TargetState::Building) + count(TargetState::Succeeded) +
                     count(TargetState::Failed) + count(TargetState::Reverting);
    return fmt::format(
        "{}: {} put back{}{}", capitalised(nameOf(rollout.state)), count(TargetState::Reverted),
        toGo > 0 ? fmt::format(", {} to go", toGo) : "",
        count(TargetState::NotReverted) > 0 ? fmt::format(", {} not", count(TargetState::NotReverted)) : "");
}

RolloutView viewOf(const State& state, const Rollout& rollout, Time now) {
    constexpr std::size_t mostListed = 100;
    RolloutView view{.rollout = rollout,
                     .title = titleOf(rollout),
                     .standing = standingOf(state, rollout, now),
                     .failures = notesOf(state, rollout.id, TargetState::Failed, mostListed),
                     .passedOver = notesOf(state, rollout.id, TargetState::PassedOver, mostListed),
                     .notReverted = notesOf(state, rollout.id, TargetState::NotReverted, mostListed),
                     .unproven = notesOf(state, rollout.id, TargetState::Unproven, mostListed)};
    for (int wave = 0; wave < rollout.waves; ++wave) {
        std::ranges::transform(allOf<TargetState>(), std::back_inserter(view.waves.emplace_back()),
                               [&](TargetState each) { return countTargets(state, rollout.id, each, wave); });
    }
    if (const auto left =
            rollout.state <= RolloutState::Baking ? timeLeftOf(state, rollout, now) : std::nullopt;
        left && countTargets(state, rollout.id, TargetState::Checking) == 0) {
        view.endsAt = now + *left;
    }
    if (const Control* hold = holdControlOf(state, rollout.id)) {
        view.hold = hold->id;
    }
    return view;
}

std::string activityOn(const State& state, const Environment& branch) {
    const SiteQueue& queue = state.queue(branch.site);
    std::vector<std::string> parts;
    if (const Site* site = state.find(branch.site);
        const Control* pin = site ? pinOf(state, *site, branch.name) : nullptr) {
        parts.push_back(
            fmt::format("Pinned to {} by {}", shortCommit(pin->get<effect::Pin>().commit), pin->owner));
    }
    if (const auto parked = queue.parkedOn(branch.name)) {
        parts.push_back(label(*parked) + " waits for the pin to end");
    }
    for (const BuildId id : queue.deployingOn(branch.name)) {
        parts.push_back(label(id) + " in progress");
    }
    if (const auto waiting = queue.waitingOn(branch.name, Action::Deploy)) {
        parts.push_back(label(*waiting) + " waits");
    }
    if (const auto behind = branch.fate == Fate::Owed ? std::nullopt : whyBehind(state, branch, {});
        behind && (!branch.failing() || branch.fate != Fate::Failed || !wantsADeploy(branch))) {
        parts.push_back(behind->text);
    }
    if (isOutdated(state, branch)) {
        parts.emplace_back("Outdated: its variables or its root have changed");
    }
    if (branch.failing()) {
        parts.push_back(fmt::format("{} failed{}: {}", label(*branch.failedBuild),
                                    branch.verdict() == CheckVerdict::Bad ? " its checks" : "",
                                    branch.error));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::string describeLive(const State& state, const Environment& branch) {
    return describeCommit(state, branch.site, branch.liveCommit(),
                          branch.deployments.empty() ? "nothing" : "unknown");
}

std::string factsOf(const SiteView& view) {
    return fmt::format("team {} · cap {} · overlap {} · time-out {} · back end {}{}", view.team,
                       view.cap.value, nameOf(view.overlap),
                       describe(std::chrono::minutes(view.timeout.value)), view.site.backend,
                       view.repository == view.site.name ? "" : " · " + view.repository);
}

} // namespace headgate
