#include "models/core/events/recording.h"

#include "models/core/environments/assessments.h"
#include "models/core/environments/deployments.h"
#include "models/core/environments/live.h"
#include "models/core/events/filters.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/rollouts.h"

namespace headgate {

namespace {

/// Events follow from how rows differ, so no rule has to remember to announce what it did.
class EventFinder {
public:
    explicit EventFinder(const Draft& draft) : state_(draft.state()), now_(draft.now()) {}

    void note(const Build* before, const Build& build) {
        if (build.live() || (before && !before->live())) {
            return;
        }
        const bool published =
            traitsOf(build.action).deploys && (build.state == BuildState::Success || build.wrongCommit);
        Event event = about(build.site, build.branch);
        event.commit = published ? deployedCommitOf(build) : build.commit;
        event.build = build.id;
        event.action = nameOf(build.action);
        event.source = nameOf(build.source);
        event.result = nameOf(build.state);
        event.message = build.message;
        add(EventType::BuildFinished, event);
        if (published) {
            add(EventType::DeploymentLive, std::move(event));
        } else if (build.action == Action::Teardown && build.state == BuildState::Success) {
            add(EventType::EnvironmentRemoved, std::move(event));
        }
    }

    void note(const Assessment* before, const Assessment& assessment) {
        const Environment* environment = state_.find(assessment.environment);
        if (environment && assessment.build != BuildId{} && assessment.verdict > CheckVerdict::Checking &&
            (!before || before->verdict != assessment.verdict)) {
            Event event = about(environment->site, environment->name);
            event.commit = assessment.commit;
            event.build = assessment.build;
            event.result = nameOf(assessment.verdict);
            event.message = environment->finding;
            add(EventType::DeploymentJudged, std::move(event));
        }
    }

    void note(const Environment* before, const Environment& environment) {
        if (environment.failing() == (before && before->failing()) || environment.gone() ||
            !environment.live()) {
            return;
        }
        if (Event event = about(environment.site, environment.name); event.production) {
            event.commit = environment.liveCommit();
            event.build = environment.failedBuild.value_or(environment.lastBuild);
            event.message = environment.error;
            add(environment.failing() ? EventType::ProductionFailing : EventType::ProductionRecovered,
                std::move(event));
        }
    }

    void note(const Rollout* before, const Rollout& rollout) {
        const bool halted = rollout.state == RolloutState::Halted;
        if ((halted || rollout.state == RolloutState::Done) && (!before || before->state != rollout.state)) {
            add(halted ? EventType::RolloutHalted : EventType::RolloutDone,
                {.app = rollout.app ? state_.at(*rollout.app).name : "",
                 .commit = rollout.commit,
                 .rollout = rollout.id,
                 .message = halted ? describeHalt(state_, rollout) : ""});
        }
    }

    void note(const Instance* before, const Instance& instance) {
        const Instance was = before ? *before : Instance{};
        for (const auto& [type, happened] :
             {std::pair{EventType::InstanceClaimed, instance.handedOut && !was.handedOut},
              {EventType::InstanceExpired, instance.expired && !was.expired},
              {EventType::InstanceRemoved, !instance.live() && was.live()}}) {
            if (happened) {
                Event event = about(instance.site(), instance.branch);
                event.expiresAt = instance.expiresAt;
                add(type, std::move(event));
            }
        }
    }

    std::vector<Event> events;

private:
    [[nodiscard]] Event about(SiteId id, const std::string& branch) const {
        const Site& site = state_.at(id);
        const Instance* instance = state_.find(Instance::idOf(id));
        return {.site = site.name,
                .team = state_.teamOf(id).name,
                .app = instance ? state_.at(instance->app).name : "",
                .branch = branch,
                .production = branch == productionBranchOf(state_, site),
                .url = addressOf(state_, site, branch)};
    }

    void add(EventType type, Event event) {
        event.type = type;
        event.at = now_;
        if (std::ranges::any_of(state_.all<EventDestination>(), [&](const auto& entry) {
                return entry.second.live() && takes(entry.second, event);
            })) {
            events.push_back(std::move(event));
        }
    }

    const State& state_;
    Time now_;
};

} // namespace

void recordEvents(Draft& draft, Draft::Mark since) {
    if (draft.state().all<EventDestination>().empty() || draft.looksAhead || draft.replays) {
        return;
    }
    EventFinder finder(draft);
    const auto note = [&](const auto& edits) {
        for (const auto& [before, after] : edits) {
            finder.note(before, *after);
        }
    };
    note(draft.editsOf<Build>(since));
    note(draft.editsOf<Assessment>(since));
    note(draft.editsOf<Environment>(since));
    note(draft.editsOf<Rollout>(since));
    note(draft.editsOf<Instance>(since));
    queueEvents(draft, std::move(finder.events));
}

void queueEvents(Draft& draft, std::vector<Event> events) {
    constexpr std::ptrdiff_t mostInARow = 1000;
    for (auto first = events.begin(); first != events.end();) {
        const std::ptrdiff_t count = std::min(mostInARow, events.end() - first);
        draft.put(EventBatch{{draft.state().nextId<EventBatch>().value - 1 + count},
                             draft.now(),
                             draft.salt,
                             {std::make_move_iterator(first), std::make_move_iterator(first + count)}});
        first += count;
    }
}

} // namespace headgate
