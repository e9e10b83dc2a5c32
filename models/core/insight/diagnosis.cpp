#include "models/core/insight/diagnosis.h"

#include "models/core/base/text.h"
#include "models/core/fleet/pools.h"
#include "models/core/insight/release_troubles.h"
#include "models/core/scheduling/backend_health.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/scheduling/timeouts.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

namespace headgate {
namespace {

constexpr std::size_t floodSize = 20;
constexpr Duration longWait = 15min;
constexpr Duration oldPause = 1h;
constexpr Duration slowStop = 2min;
constexpr Duration slowHandOff = 5min;

using Findings = std::vector<Diagnosis>;

void findNoScheduler(const State& state, Time now, Findings& found) {
    const Load load = state.load();
    if (!state.lease.alive(now)) {
        found.push_back(
            {Trouble::NoScheduler, "",
             fmt::format("No scheduler is running, so nothing starts{}. Start headgate serve, or schedule "
                         "from a console.",
                         load.waiting() > 0 ? fmt::format(" ({} waiting)", load.waiting()) : "")});
    }
}

/// Lists the sites that a back end keeps refusing, as in "a, b: HTTP 404". The text is
/// empty if there are none.
std::string refusedSitesOf(const State& state, const Backend& backend) {
    std::vector<std::string> names;
    std::string words;
    for (const auto& [id, refusal] : state.all<SiteRefusal>()) {
        if (refusal.live() && refusal.backend == backend.name && refusal.rounds > 1 &&
            state.find(refusal.site())) {
            names.push_back(state.at(refusal.site()).name);
            words = refusal.words;
        }
    }
    return names.empty() ? "" : fmt::format("{}: {}", listed(names), words);
}

void findBackends(const State& state, Time now, Findings& found) {
    for (const auto& [id, backend] : state.all<Backend>()) {
        const Load load = state.load(Scope::backend(backend.name));
        using enum BackendHealth::Condition;
        const auto [condition, words] = healthOf(state, backend.name, now);
        std::string what;
        if ((condition == Resting || condition == Refusing) && backend.refusals > 1 && load != Load{}) {
            what = fmt::format("is failing: {}", words);
        } else if (condition == Broken && load.waiting() > 0) {
            what = fmt::format("cannot run: {}", words);
        } else if (condition == Missing && load.waiting() > 0 && state.lease.alive(now)) {
            what = "is not in the scheduler's headgate.toml";
        } else if (const std::string refused = refusedSitesOf(state, backend); !refused.empty()) {
            what = "is refusing the builds of " + refused;
        } else if (backend.protection.cap && load.waiting() > 0) {
            what = fmt::format("is struggling, so it is given {} at a time", *backend.protection.cap);
        } else {
            continue;
        }
        found.push_back({Trouble::Backend, backend.name,
                         fmt::format("Back end {} {}{} {} waiting.", backendLabelOf(state, backend.name),
                                     what, what.ends_with('.') ? "" : ".",
                                     counted(static_cast<std::size_t>(load.waiting()), "build"))});
    }
}

std::string whyStuck(const State& state, const Build& build, Time now) {
    if (build.stop != Stop::None) {
        return now - *build.stopAt > slowStop
                   ? fmt::format("was told to stop {} ago, and its back end has not confirmed it",
                                 describe(now - *build.stopAt))
                   : "";
    }
    if (!build.processingAt) {
        const Duration silent = now - build.heardAt.value_or(*build.startedAt);
        return silent > slowHandOff
                   ? fmt::format("was handed off {} ago and has not begun", describe(now - *build.startedAt))
                   : "";
    }
    const Duration left = deadlineOf(state, build) - now;
    const Duration run = now - *build.processingAt;
    return run > 4 * left ? fmt::format("has run for {}, and times out in {}", describe(run), describe(left))
                          : "";
}

void findStuck(const State& state, Time now, Findings& found) {
    for (const BuildId id : state.inProgress()) {
        const Build& build = state.at(id);
        if (const std::string why = whyStuck(state, build, now); !why.empty()) {
            found.push_back(
                {Trouble::Stuck, label(id),
                 fmt::format("{} ({} · {}) {}.", label(id), state.at(build.site).name, build.branch, why),
                 id});
        }
    }
}

void findSetAside(const State& state, Time now, Findings& found) {
    for (const auto& [row, flaw] : state.flaws()) {
        if (!flaw.build || state.find(*flaw.build)) {
            found.push_back({Trouble::SetAside, flaw.build ? label(*flaw.build) : row,
                             fmt::format("Headgate cannot read {}. {}", row, flaw.why), flaw.build});
        }
    }
    for (const auto& [id, alert] : state.all<Alert>()) {
        if (alert.trouble == Trouble::SetAside && alert.raisedAt == alert.since && now - alert.since < 1h) {
            found.push_back({Trouble::SetAside, alert.subject, alert.text});
        }
    }
}

void findRestoreHold(const State& state, Time now, Findings& found) {
    if (const Control* hold = state.restoreHold()) {
        found.push_back(
            {Trouble::Restored, "",
             fmt::format("{}. Check them, then end control {}.", describe(*hold, now), hold->id.value),
             std::nullopt, hold->id});
    }
}

void findFullSites(const State& state, Time /*now*/, Findings& found) {
    const int limit = limitOf(state, {LimitKind::WaitingLimit}).value;
    if (state.load().waiting() < limit) {
        return;
    }
    for (const auto& [id, queue] : state.queues()) {
        if (const Site& site = state.at(id); std::ssize(queue.waiting()) >= limit && !site.removed) {
            found.push_back(
                {Trouble::WaitingLimit, site.name,
                 fmt::format("{} has {} waiting, so its requests and pushes for other branches are refused.",
                             site.name, counted(queue.waiting().size(), "build"))});
        }
    }
}

void findClaimFloods(const State& state, Time /*now*/, Findings& found) {
    for (const auto& [app, waiting] : countWaitingClaims(state)) {
        if (std::cmp_greater_equal(waiting, floodSize)) {
            found.push_back(
                {.trouble = Trouble::Flood,
                 .subject = state.at(app).name,
                 .text = fmt::format("{} is being claimed faster than it can be built: {} creations "
                                     "wait. Past {}, claims are refused.",
                                     state.at(app).name, waiting, mostWaitingClaims),
                 .ofClaims = true});
        }
    }
}

const Build* firstInteractive(const State& state, const SiteQueue& queue) {
    const auto& line = queue.queued().empty() ? queue.pending() : queue.queued();
    return line.empty() ? nullptr : &state.at(line.begin()->id);
}

std::string describeFlood(const State& state, SiteId id, const Build* otherWaiter, Time now) {
    const Site& site = state.at(id);
    const SiteQueue& queue = state.queue(id);
    const Duration span =
        state.at(*queue.waiting().rbegin()).requestedAt - state.at(*queue.waiting().begin()).requestedAt;
    const Load load = state.load(id);
    const int cap = globalCap(state);
    std::string effect = fmt::format("Its cap of {} is holding", siteCap(state, site));
    if (load.inProgress * 2 > cap && state.load().inProgress >= cap) {
        effect = fmt::format("It holds {} of the {} builders", load.inProgress, cap);
    }
    return fmt::format("{} has {} builds waiting, sent within {}. {}: {}.", site.name, queue.waiting().size(),
                       describe(std::max<Duration>(span, 1s)), effect,
                       otherWaiter
                           ? "other sites have waited up to " + describe(now - otherWaiter->requestedAt)
                           : "it holds up no other site's pushes");
}

/// Finds the teams whose sites flood together, although none of them floods alone.
void findTeamFloods(const State& state, Time now, Findings& found) {
    struct Tally {
        std::size_t builds = 0;
        std::size_t sites = 0;
        Time oldest = Time::max();
    };

    std::map<TeamNumber, Tally> tallies;
    for (const auto& [id, queue] : state.queues()) {
        const Build* first = firstInteractive(state, queue);
        if (first && first->source != Source::Claim && queue.pending().size() < floodSize &&
            queue.queued().size() < floodSize &&
            !firstBlocking(Subject::of(state, *first, now), [](const Constraint& c) {
                return (c.needs != Needs::Group && c.nature == Nature::Decision) ||
                       c.code == ReasonCode::Window;
            })) {
            Tally& tally = tallies[state.teamNumberOf(id)];
            tally.builds += queue.pending().size() + queue.queued().size();
            ++tally.sites;
            tally.oldest = std::min(tally.oldest, first->requestedAt);
        }
    }
    const auto floods = [](const auto& entry) {
        return entry.second.builds >= floodSize && entry.second.sites > 1;
    };
    Time othersOldest = Time::max();
    for (const auto& entry : tallies) {
        othersOldest = floods(entry) ? othersOldest : std::min(othersOldest, entry.second.oldest);
    }
    for (const auto& entry : tallies) {
        if (const Team& team = state.teams()[entry.first]; floods(entry)) {
            const int cap = teamCap(state, team);
            const std::string holds =
                team.load.inProgress == cap ? fmt::format("is at its cap of {}", cap)
                : team.load.inProgress > cap
                    ? fmt::format("is capped at {}, still holds {} builders", cap, team.load.inProgress)
                    : fmt::format("holds {} of {} builders", team.load.inProgress, globalCap(state));
            found.push_back(
                {.trouble = Trouble::Flood,
                 .subject = team.name,
                 .text = fmt::format("Team {} {} and has {} builds waiting, from {} sites. {}.", team.name,
                                     holds, entry.second.builds, entry.second.sites,
                                     othersOldest == Time::max()
                                         ? "No other team's pushes are waiting"
                                         : "Other teams have waited up to " + describe(now - othersOldest)),
                 .ofTeam = true});
        }
    }
}

/// A paused or blocked site is left out: someone has dealt with it, and an old pause has its own alert.
void findSites(const State& state, Time now, Findings& found) {
    std::set<std::pair<std::size_t, SiteId>, std::greater<>> floods;
    const Build* oldest = nullptr;
    for (const auto& [id, queue] : state.queues()) {
        const Build* first = firstInteractive(state, queue);
        const bool flooding = queue.pending().size() >= floodSize || queue.queued().size() >= floodSize;
        if (!first || (!flooding && oldest && oldest->id < first->id)) {
            continue;
        }
        if (firstBlocking(Subject::of(state, *first, now), [](const Constraint& c) {
                return c.needs != Needs::Group && c.nature == Nature::Decision;
            })) {
            continue;
        }
        if (flooding) {
            floods.emplace(queue.waiting().size(), id);
        } else {
            oldest = first;
        }
    }
    std::size_t shown = 0;
    for (auto flood = floods.begin(); flood != floods.end() && shown < mostOfOneTrouble; ++flood, ++shown) {
        found.push_back(
            {Trouble::Flood, state.at(flood->second).name, describeFlood(state, flood->second, oldest, now)});
    }
    if (oldest && now - oldest->requestedAt >= longWait) {
        const auto reasons = reasonsFor(state, *oldest, now);
        if (!reasons.empty() && !reasons.front().unusual()) {
            found.push_back(
                {Trouble::LongWait, "",
                 fmt::format("{} · {} has waited {}. {}.", state.at(oldest->site).name, oldest->branch,
                             describe(now - oldest->requestedAt), reasons.front().text),
                 oldest->id});
        }
    }
}

void findForges(const State& state, Time /*now*/, Findings& found) {
    for (const auto& [id, forge] : state.all<Forge>()) {
        if (forge.configured && !forge.fault.empty()) {
            found.push_back(
                {Trouble::Forge, forge.name, fmt::format("Forge {}: {}", forge.name, forge.fault)});
        }
    }
    for (const auto& [key, why] : unfollowedRepositories(state)) {
        found.push_back(
            {Trouble::Forge, key, fmt::format("The repository {} is not followed: {}.", key, why)});
    }
}

void findUnmatchedPushes(const State& state, Time now, Findings& found) {
    for (const auto& [id, alert] : state.all<Alert>()) {
        if (alert.trouble == Trouble::UnmatchedPush && now - alert.since < 1h) {
            found.push_back({alert.trouble, alert.subject, alert.text});
        }
    }
}

void findOldPauses(const State& state, Time now, Findings& found) {
    for (const auto& [id, control] : state.all<Control>()) {
        if (control.live() && control.pauses() && !control.expiresAt && now - control.createdAt >= oldPause) {
            found.push_back({Trouble::OldPause, std::to_string(id.value),
                             fmt::format("Is this pause still needed? {} ({} waiting).",
                                         describe(control, now), state.load(control.scope).waiting()),
                             std::nullopt, id});
        }
    }
}

void findEmptyPools(const State& state, Time /*now*/, Findings& found) {
    for (const auto& [id, app] : state.all<App>()) {
        int ready = 0;
        for (auto next = state.unclaimed(id).begin();
             next != state.unclaimed(id).end() && ready * 10 < app.policy.pool; ++next) {
            ready += state.at(Instance::idOf(next->second)).lastDeployFailed ? 0 : 1;
        }
        if (app.policy.prewarm && ready * 10 < app.policy.pool.value_or(0)) {
            found.push_back(
                {Trouble::PoolEmpty, app.name,
                 fmt::format("The pool of {} has {} of {} ready, so claims may wait for a build.{}", app.name,
                             ready, *app.policy.pool,
                             app.failures > 0 ? " Its creations are failing." : "")});
        }
    }
}

} // namespace

std::string backendLabelOf(const State& state, const std::string& backend) {
    return isPaused(state, Scope::backend(backend)) ? backend + " (paused)" : backend;
}

const Alert* alertOf(const State& state, const Diagnosis& diagnosis) {
    for (const auto& [id, alert] : state.all<Alert>()) {
        if (alert.live() && diagnosis.isOf(alert)) {
            return &alert;
        }
    }
    return nullptr;
}

std::vector<Diagnosis> diagnose(const State& state, Time now) {
    Findings all;
    for (const auto find :
         {findNoScheduler,     findBackends,  findFailures,        findSpreadCauses, findOutages,
          findBadDeploys,      findStuck,     findSetAside,        findRestoreHold,  findFullSites,
          findTeamFloods,      findSites,     findClaimFloods,     findSlowBackends, findForges,
          findLostEvents,      findSilentCi,  findUnmatchedPushes, findOldPauses,    findOldPins,
          findFailedTeardowns, findEmptyPools}) {
        find(state, now, all);
    }
    std::map<Trouble, std::size_t> counts;
    std::erase_if(all, [&](const Diagnosis& diagnosis) {
        // One that is snoozed must not hide another.
        const Alert* alert =
            counts[diagnosis.trouble] < mostOfOneTrouble ? alertOf(state, diagnosis) : nullptr;
        return (!alert || !alert->snoozed(now)) && ++counts[diagnosis.trouble] > mostOfOneTrouble;
    });
    return all;
}

} // namespace headgate
