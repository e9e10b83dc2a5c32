#include "tests/checkers/release_safety.h"

#include "models/core/base/text.h"
#include "tests/checkers/safety.h"

#include <functional>
#include <ranges>

namespace headgate {

namespace {

template <class Predicate>
std::ptrdiff_t countOf(const Table<RolloutTarget>& targets, RolloutId rollout, Predicate matches) {
    return std::ranges::count_if(
        targets, [&](const auto& entry) { return entry.second.rollout == rollout && matches(entry.second); });
}

void insist(bool holds, const std::string& what) {
    if (!holds) {
        throw Violation(what);
    }
}

void checkRolloutsOwn(const Record& record, const Build& build) {
    const auto& targets = record.all<RolloutTarget>();
    const auto target = std::ranges::find(targets, std::optional(build.id),
                                          [](const auto& entry) { return entry.second.build; });
    insist(target != targets.end(), label(build.id) + " is of no rollout");
    const Rollout& rollout = record.all<Rollout>().at(target->second.rollout);
    if (build.source == Source::Revert) {
        insist(rollout.state == RolloutState::Reverting && build.commit == target->second.earlierCommit,
               label(build.id) + " reverts to the wrong commit");
        return;
    }
    const auto failed = countOf(targets, rollout.id,
                                [](const RolloutTarget& each) { return each.state == TargetState::Failed; });
    const auto ended = failed + countOf(targets, rollout.id, [](const RolloutTarget& each) {
                           return each.state == TargetState::Succeeded;
                       });
    insist(rollout.state == RolloutState::Running &&
               failed - rollout.excused <=
                   (rollout.wave == 0
                        ? 0
                        : rollout.maxFailures.value_or(std::max<int>(2, static_cast<int>(ended) / 50))),
           label(build.id) + " spread a release that should have stopped");
    insist(target->second.wave <= rollout.wave, label(build.id) + " started before its wave");
}

/// `covered` says whether a rollout's hold concerns this build.
void checkUnderHold(const Record& record, const Build& build, const std::function<bool(RolloutId)>& covered) {
    for (const auto& [id, target] : record.all<RolloutTarget>() | std::views::reverse) {
        const Rollout& rollout = record.all<Rollout>().at(target.rollout);
        if (target.site != build.site || target.branch != build.branch ||
            (!rollout.holding && rollout.state != RolloutState::Done)) {
            continue;
        }
        const bool rebuildsWhatIsLive =
            std::ranges::any_of(record.all<Environment>(), [&](const auto& entry) {
                const Environment& branch = entry.second;
                return branch.live() && branch.site == build.site && branch.name == build.branch &&
                       !build.commit.empty() && !branch.deployments.empty() &&
                       branch.deployments.front().commit == build.commit;
            });
        insist(!rollout.holding || !covered(rollout.id) || rebuildsWhatIsLive,
               label(build.id) + " could carry a release past its rollout");
        return;
    }
}

} // namespace

void ReleaseChecker::checkWaves(const Record& before, const Changes& changes, Time now) {
    for (const Rollout& rollout : changes.of<Rollout>()) {
        const auto earlier = before.all<Rollout>().find(rollout.id);
        if (earlier != before.all<Rollout>().end() && rollout.wave != earlier->second.wave) {
            const Rollout& was = earlier->second;
            const auto unfinished =
                countOf(before.all<RolloutTarget>(), rollout.id, [&](const RolloutTarget& each) {
                    return each.wave <= was.wave && each.state <= TargetState::Building;
                });
            insist(rollout.wave == was.wave + 1 && was.state == RolloutState::Baking && unfinished == 0 &&
                       now >= bakingSince_.at(rollout.id) + rollout.bake,
                   fmt::format("wave {} of rollout {} began early", rollout.wave + 1, rollout.id.value));
            bakingSince_.erase(rollout.id);
        }
        if (rollout.holding) {
            const auto& requests = changes.of<Request>();
            holdingSince_.try_emplace(rollout.id, !requests.empty() ? requests.back().id
                                                  : before.all<Request>().empty()
                                                      ? Id<Request>{}
                                                      : before.all<Request>().rbegin()->first);
        } else {
            holdingSince_.erase(rollout.id);
        }
        if (rollout.state == RolloutState::Baking) {
            bakingSince_.try_emplace(rollout.id, now);
        } else {
            bakingSince_.erase(rollout.id);
        }
    }
}

void ReleaseChecker::checkStart(const Record& record, const Build& build) const {
    const std::string& site = record.all<Site>().at(build.site).name;
    const std::string& team = record.all<Site>().at(build.site).team;
    const std::string nightlyWork = build.backend + " for team " + team;
    bool pinned = false;
    for (const auto& [id, control] : record.all<Control>()) {
        if (!control.endedAt && control.kind() == ControlKind::Pin && control.scope.name == site &&
            control.get<effect::Pin>().branch == build.branch && build.action == Action::Deploy) {
            pinned = true;
            insist(build.commit == control.get<effect::Pin>().commit,
                   label(build.id) + " deploys another commit to a pinned branch");
        }
        insist(control.endedAt || control.kind() != ControlKind::Halt || build.forced ||
                   build.source != Source::Nightly || control.scope != Scope::gate(Gate::Nightly) ||
                   control.get<effect::Halt>().work != nightlyWork,
               label(build.id) + " started although its pass had halted");
    }
    if (build.source == Source::Rollout || build.source == Source::Revert) {
        checkRolloutsOwn(record, build);
    } else if (build.action == Action::Deploy && !build.forced && !pinned) {
        // Besides bulk work, a hold covers each request for the head that someone makes while it lasts.
        const auto request = record.all<Request>().find({build.order});
        const bool asksForHead = build.commit.empty() && request != record.all<Request>().end() &&
                                 request->second.requester != "scheduler" &&
                                 request->second.source != Source::Push;
        checkUnderHold(record, build, [&](RolloutId rollout) {
            return build.gate() || (asksForHead && request->first > holdingSince_.at(rollout));
        });
    }
}

} // namespace headgate
