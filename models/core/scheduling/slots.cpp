#include "models/core/scheduling/slots.h"

#include "models/core/environments/conditions.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/environments/proposals.h"
#include "models/core/environments/results.h"
#include "models/core/environments/wanted.h"
#include "models/core/scheduling/constraints.h"
#include "models/core/scheduling/release_constraints.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

void setQueued(Draft& draft, BuildId id, bool queued) {
    draft.edit(id, [&](Build& build) {
        build.state = queued ? BuildState::Queued : BuildState::Pending;
        build.queuedAt = queued ? std::optional(draft.now()) : std::nullopt;
    });
}

void setFrozen(Draft& draft, BuildId id, bool frozen) {
    setQueued(draft, id, false);
    draft.edit(id, [&](Build& build) { build.frozen = frozen; });
}

/// Whether this build needs something that no other build of its site can give it.
bool lacksAnInput(const State& state, const Build& build) {
    return lacksACommit(state, build) || lockedSecretOf(state, build) || awaitsConditions(state, build);
}

/// A build that a window for production holds, or that lacks an input, must not keep its site's other
/// branches waiting.
void reviewFreeze(Draft& draft, const Site& site) {
    const State& state = draft.state();
    const SiteQueue& queue = state.queue(site.id);
    std::vector<BuildId> builds;
    std::ranges::transform(queue.frozen(), std::back_inserter(builds), &QueuePosition::id);
    if (const auto production = state.productionWindows().empty() && state.releases().withConditions == 0
                                    ? std::nullopt
                                    : queue.waitingOn(productionBranchOf(state, site), Action::Deploy)) {
        builds.push_back(*production);
    }
    if (state.releases().withRejections > 0 || !state.releases().holding.empty() || hasLockedSecrets(state)) {
        std::ranges::transform(queue.queued(), std::back_inserter(builds), &QueuePosition::id);
    }
    for (const BuildId id : builds) {
        const Build& build = state.at(id);
        if (const bool frozen = productionWindowOver(state, build) || lacksAnInput(state, build);
            frozen != build.frozen) {
            setFrozen(draft, id, frozen);
        }
    }
}

/// Where the site's back end keeps no deploys any more, going back takes a builder.
void reviewKeeping(Draft& draft, const Site& site) {
    const State& state = draft.state();
    while (!state.queue(site.id).republishing().empty() && state.backendNamed(site.backend)->keeps == 0) {
        draft.edit(state.queue(site.id).republishing().begin()->id,
                   [](Build& build) { build.keptKey.clear(); });
    }
}

Time slotTimeOf(const Build& build) {
    return build.queuedAt.value_or(build.startedAt.value_or(Time()));
}

/// Returns the build that most recently got one of the site's slots, or null if no build holds one.
const Build* latestHolder(const State& state, const SiteQueue& queue, const std::string& production) {
    const Build* latest = nullptr;
    const auto consider = [&](const Build& build) {
        // If two builds got their slots at the same moment, the production build got its slot first.
        if (!latest || std::pair(slotTimeOf(build), build.branch != production) >
                           std::pair(slotTimeOf(*latest), latest->branch != production)) {
            latest = &build;
        }
    };
    for (const BuildId id : queue.inProgress()) {
        consider(state.at(id));
    }
    for (const QueuePosition& place : queue.queued()) {
        consider(state.at(place.id));
    }
    return latest;
}

/// Production goes before the other branches, but not twice running.
BuildId nextForSlot(const State& state, const Site& site, const SiteQueue& queue) {
    const QueuePosition& first = *queue.pending().begin();
    if (queue.pending().size() == 1 || first.tier != Tier::Interactive || state.at(first.id).dueASlot) {
        return first.id;
    }
    const std::string branch = productionBranchOf(state, site);
    const auto production = queue.waitingOn(branch, Action::Deploy);
    QueuePosition asFirst = first;
    asFirst.id = production.value_or(first.id);
    if (asFirst.id == first.id || !queue.pending().contains(asFirst)) {
        return first.id; // No production build waits, or it ranks behind for another cause than its age.
    }
    const Build* latest = latestHolder(state, queue, branch);
    return latest && latest->branch == branch ? first.id : *production;
}

void assignSlots(Draft& draft, const Site& site) {
    const State& state = draft.state();
    if (state.queue(site.id).waiting().empty()) {
        return;
    }
    const int room = std::max(0, siteCap(state, site) - state.queue(site.id).slotsInProgress());
    for (;;) {
        const SiteQueue& queue = state.queue(site.id);
        const auto held = std::ssize(queue.queued());
        const bool anyPending = !queue.pending().empty();
        if (anyPending && held < room) {
            if (const BuildId next = nextForSlot(state, site, queue); lacksAnInput(state, state.at(next))) {
                setFrozen(draft, next, true);
            } else {
                setQueued(draft, next, true);
            }
        } else if (held > room ||
                   (anyPending && held > 0 && queue.pending().begin()->displaces(*queue.queued().rbegin()))) {
            setQueued(draft, queue.queued().rbegin()->id, false);
        } else {
            return;
        }
    }
}

/// Counts the builds in progress that rank this build's site. Each creation for a claim has a site
/// of its own, so an app's creations count as one site. Otherwise a client that claims in a loop
/// would always rank first.
int inProgressBeside(const State& state, const SiteQueue& queue, const Build& build) {
    if (build.source != Source::Claim) {
        return static_cast<int>(queue.inProgress().size());
    }
    const auto appOf = [&](const Build& creation) { return state.at(Instance::idOf(creation.site)).app; };
    return static_cast<int>(std::ranges::count_if(state.inProgress(), [&](BuildId id) {
        return state.at(id).source == Source::Claim && appOf(state.at(id)) == appOf(build);
    }));
}

/// Whether something about this build or its site, other than a want of slots, keeps it from starting.
bool isStuck(const Subject& subject) {
    return firstBlocking(subject,
                         [](const Constraint& c) { return c.needs >= Needs::Site && !isSiteSlots(c); });
}

Contender contenderOf(const State& state, const SiteQueue& queue, const Build& build) {
    if (build.frontAt && !build.frontInTeam) {
        return {.tier = Tier::Front,
                .since = -build.frontAt->time_since_epoch().count(),
                .id = build.id,
                .site = build.site};
    }
    return {.tier = build.gate() && !build.aged ? Tier::Bulk : Tier::Interactive,
            .placeInTeam = build.frontAt ? -build.frontAt->time_since_epoch().count() : 0,
            .siteInProgress = inProgressBeside(state, queue, build),
            .turn = build.turn,
            .since = build.queuedAt.value_or(build.requestedAt).time_since_epoch().count(),
            .id = build.id,
            .site = build.site};
}

/// Returns the first build of a line that no halt, rollout, rejection or secret holds, since those hold only
/// some kinds of build. Only the front of a long line is searched, to bound the work.
const Build& headOfLine(const State& state, const SharedSet<QueuePosition>& line, Time now) {
    constexpr int mostLookedAt = 20;
    auto next = line.begin();
    for (int looked = 0; (!state.halts().empty() || !state.releases().holding.empty() ||
                          state.releases().withRejections > 0 || hasLockedSecrets(state)) &&
                         next != line.end() && looked < mostLookedAt;
         ++next, ++looked) {
        if (!firstBlocking(Subject::of(state, state.at(next->id), now), [](const Constraint& c) {
                return c.code == ReasonCode::Halted || c.code == ReasonCode::Rollout ||
                       c.code == ReasonCode::Rejected || c.code == ReasonCode::SecretLocked;
            })) {
            return state.at(next->id);
        }
    }
    return state.at(line.begin()->id);
}

ReadyIndex::Entries contendersOf(const State& state, const Site& site, Time now) {
    const SiteQueue& queue = state.queue(site.id);
    ReadyIndex::Entries entries;
    for (const SharedSet<QueuePosition>& line : queue.lines()) {
        // A pending interactive build can start only by being lent a builder.
        if (line.empty() || (&line == &queue.pending() &&
                             (!isLending(state) ||
                              limitOf(state, LimitKey::siteCap(site.name)).origin == Origin::Override))) {
            continue;
        }
        const Build& build = headOfLine(state, line, now);
        if (const Subject subject = Subject::of(state, build, now); !isStuck(subject)) {
            entries.push_back({{site.backend, build.gate(), build.republishes()},
                               contenderOf(state, queue, build),
                               !firstBlocking(subject, isSiteSlots),
                               state.teamNumberOf(site.id)});
        }
    }
    return entries;
}

/// Reviews each site that has changed, and gives it its place in the order of starts by what `state` says.
template <class Review>
void renewContenders(Draft& draft, const State& state, Review review) {
    const auto settleTeam = [&](TeamNumber number) {
        static const std::string anyBackend;
        const Team& team = state.teams().at(number);
        const auto blocks = [&](bool republishes) {
            return firstBlocking(
                       {state, draft.now(), anyBackend, std::nullopt, &team, nullptr, nullptr, republishes},
                       [](const Constraint& c) { return c.needs == Needs::Team; }) != nullptr;
        };
        const bool blocked = team.load.waiting() > 0 && blocks(false);
        draft.readyIndex().setStanding(number, {team.load.inProgress, blocked, blocked && blocks(true)});
    };
    draft.settleEachTeam(settleTeam);
    draft.settleEach([&](SiteId id) {
        const Site* site = state.find(id);
        if (site) {
            review(*site);
        }
        draft.readyIndex().replace(id,
                                   site ? contendersOf(state, *site, draft.now()) : ReadyIndex::Entries());
        if (site) {
            settleTeam(state.teamNumberOf(id));
        }
    });
    draft.readyIndex().rank();
}

} // namespace

bool hasSlotFor(const State& state, const Build& bulk) {
    const SiteQueue& queue = state.queue(bulk.site);
    const int room = siteCap(state, state.at(bulk.site)) - queue.slotsInProgress();
    if (room <= 0 || std::ssize(queue.queued()) < room) {
        return room > 0;
    }
    // A bulk build holds no slot while it waits, so it competes for the slot of the last queued build.
    const Build& last = state.at(queue.queued().rbegin()->id);
    if (firstBlocking(Subject::of(state, last, {}),
                      [](const Constraint& c) { return c.needs == Needs::Build && !isSiteSlots(c); }) ||
        bulk.frontAt > last.frontAt) {
        return true;
    }
    return bulk.aged && !last.frontAt && bulk.id < last.id;
}

void noteSlotFreed(Draft& draft, const Build& ended) {
    const State& state = draft.state();
    const SiteQueue& queue = state.queue(ended.site);
    if (queue.pending().empty() || ended.branch != productionBranchOf(state, state.at(ended.site))) {
        return;
    }
    const Build* latest = latestHolder(state, queue, ended.branch);
    if (const Build& first = state.at(queue.pending().begin()->id);
        first.branch != ended.branch && (!latest || slotTimeOf(*latest) < slotTimeOf(ended))) {
        draft.edit(first.id, [](Build& due) { due.dueASlot = true; });
    }
}

void retireSite(Draft& draft, SiteId site) {
    forgetEnvironments(draft, site);
    for (const Variable* variable : variablesOwnedBy(draft.state(), {OwnerKind::Site, site.value})) {
        removeVariable(draft, variable->id);
    }
    for (const Proposal* proposal : proposalsOf(draft.state(), site)) {
        endProposal(draft, proposal->id);
    }
    for (const auto& [id, hook] : draft.state().all<Hook>()) {
        if (hook.site == site && hook.live()) {
            draft.edit(id, [&](Hook& revoked) { revoked.revokedAt = draft.now(); });
        }
    }
    draft.edit(site, [](Site& done) { done.retired = true; });
}

void settleSites(Draft& draft) {
    renewContenders(draft, draft.state(), [&](const Site& site) {
        reviewProposals(draft, site);
        reviewFreeze(draft, site);
        reviewKeeping(draft, site);
        assignSlots(draft, site);
        if (site.removed && draft.state().queue(site.id).empty()) {
            retireSite(draft, site.id);
        }
    });
}

State withSitesRanked(const State& settled, Time now) {
    State ranked = settled;
    {
        Draft draft(ranked, now);
        // A draft copies each row that is read from its own state, so the rows are read from the original.
        renewContenders(draft, settled, [](const Site&) {});
    }
    return ranked;
}

} // namespace headgate
