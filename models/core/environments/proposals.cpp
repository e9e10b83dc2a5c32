#include "models/core/environments/proposals.h"

#include "models/core/base/commits.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/wanted.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// Returns the commit that went live last on an instance of the same app, where it has met the same
/// conditions.
std::string commitOfSiblings(const State& state, SiteId site) {
    const Instance* created = state.find(Instance::idOf(site));
    const Deployment* latest = nullptr;
    for (const auto& [id, instance] : state.all<Instance>()) {
        const Environment* each = created && instance.app == created->app && instance.deployed() &&
                                          instance.branch == created->branch
                                      ? environmentOf(state, instance.site(), instance.branch)
                                      : nullptr;
        if (each && !each->liveCommit().empty() && !isRejected(*each, each->liveCommit()) &&
            (each->verdict() == CheckVerdict::Good || each->verdict() == CheckVerdict::Unchecked) &&
            (!latest || each->deployments.front().at > latest->at) &&
            conditionsOf(state, state.at(instance.site())).after ==
                conditionsOf(state, state.at(site)).after) {
            latest = &each->deployments.front();
        }
    }
    return latest ? latest->commit.str() : "";
}

bool stillMatters(const State& state, const Site& site, const Proposal& proposal) {
    const Environment* environment = environmentOf(state, site.id, proposal.branch);
    if (site.removed || !hasConditions(state, site, proposal.branch)) {
        return false;
    }
    const auto builds = unfinishedOn(state, site.id, proposal.branch);
    if (!environment || std::ranges::any_of(builds, [&](const Build* build) {
            return !build->keepsLive && isSameCommit(build->commit, proposal.commit);
        })) {
        return true;
    }
    return !isSameCommit(proposal.commit, environment->liveCommit()) &&
           !isRejected(*environment, proposal.commit) &&
           (proposal.order > environment->liveOrder ||
            isSameCommit(proposal.commit, environment->wantedCommit));
}

/// The conditions, or a head to name, may have come after the request.
void reviewWaiting(Draft& draft, const Build& waiting) {
    const State& state = draft.state();
    if (waiting.commit.empty() && !targetOf(state, waiting) &&
        whatKeepsLive(state, waiting) == KeptBy::Nothing) {
        Build named = waiting;
        nameCommit(state, named);
        if (draft.update(named) && makesAWish(named)) {
            noteRequested(draft, named, true);
        }
    }
    if (!proposalOf(state, waiting.site, waiting.commit)) {
        propose(draft, waiting);
    }
}

} // namespace

void nameCommit(const State& state, Build& build) {
    const Site& site = state.at(build.site);
    if (!build.commit.empty() || build.keepsLive || build.parked || !traitsOf(build.action).deploys ||
        traitsOf(build.source).ofRollout || !hasConditions(state, site, build.branch)) {
        return;
    }
    if (build.action == Action::Create) {
        build.commit = commitOfSiblings(state, site.id);
        build.keepsLive = !build.commit.empty();
        build.commit = build.keepsLive ? build.commit : recordedHeadOf(state, site, build.branch);
        return;
    }
    const Environment none;
    const Environment* known = environmentOf(state, site.id, build.branch);
    const Environment& environment = known ? *known : none;
    std::string head = recordedHeadOf(state, site, build.branch);
    head = !head.empty()                       ? head
           : !environment.wantedCommit.empty() ? environment.wantedCommit.str()
                                               : environment.liveCommit();
    if (traitsOf(build.source).rebuilds && !environment.liveCommit().empty()) {
        build.rebuildFor = build.source;
        // A head that has been dealt with is not asked for again.
        build.keepsLive = isSameCommit(head, environment.liveCommit()) ||
                          isSameCommit(head, environment.wantedCommit) ||
                          isSameCommit(head, environment.skippedCommit);
    }
    build.commit = build.keepsLive ? "" : head;
}

void propose(Draft& draft, const Build& build) {
    const State& state = draft.state();
    const Site& site = state.at(build.site);
    const SourceTraits& source = traitsOf(build.source);
    if (!hasConditions(state, site, build.branch) || !traitsOf(build.action).deploys ||
        !isHash(build.commit) || build.keepsLive || source.goesBack || source.ofRollout ||
        isSameCommit(build.commit, liveCommitOf(state, site.id, build.branch))) {
        return;
    }
    const Proposal* known = proposalOf(state, site.id, build.commit);
    // An approval of a short hash is none of whichever commit turns out to begin with it.
    Proposal proposal = known && known->branch == build.branch && known->commit.size() >= build.commit.size()
                            ? *known
                            : Proposal{.id = known ? known->id : Id<Proposal>{},
                                       .site = site.id,
                                       .branch = build.branch,
                                       .commit = build.commit,
                                       .at = draft.now()};
    proposal.order = std::max(proposal.order, build.order);
    proposal.onBranch = isSameCommit(build.commit, recordedHeadOf(state, site, build.branch));
    proposal.spent = false;
    draft.update(std::move(proposal));
    if (const auto all = proposalsOf(state, site.id); all.size() > Proposal::mostOfASite) {
        // The oldest are the next to pass their CI, so one from the middle makes room.
        const auto middle = all.begin() + Proposal::mostOfASite / 2;
        const auto spare =
            std::find_if(middle, all.end(), [](const Proposal* each) { return each->approvedBy.empty(); });
        endProposal(draft, (spare == all.end() ? all.back() : *spare)->id);
    }
}

void noteProposalsEnded(Draft& draft, const Build& build, bool ran) {
    if (!traitsOf(build.action).deploys || (build.state == BuildState::Skipped && !build.changedNoPath())) {
        return;
    }
    for (const Proposal* each : proposalsOf(draft.state(), build.site)) {
        // A waiting build serves every earlier request too.
        if (each->branch == build.branch &&
            (isSameCommit(each->commit, build.commit) ||
             ((!ran || build.changedNoPath()) && each->order <= build.order))) {
            draft.edit(each->id, [](Proposal& over) { over.spent = true; });
        }
    }
}

void noteForcedPush(Draft& draft, const Site& site, const std::string& head) {
    for (const Proposal* each : proposalsOf(draft.state(), site.id)) {
        if (each->onBranch && !isSameCommit(each->commit, head) && !forgeToAsk(draft.state(), site)) {
            endProposal(draft, each->id);
        }
    }
}

void endProposal(Draft& draft, Id<Proposal> id) {
    draft.edit(id, [&](Proposal& over) { over.endedAt = draft.now(); });
}

void endProposalsOn(Draft& draft, const Environment& environment) {
    for (const Proposal* each : proposalsOf(draft.state(), environment.site)) {
        if (each->branch == environment.name) {
            endProposal(draft, each->id);
        }
    }
}

void reviewProposals(Draft& draft, const Site& site) {
    const State& state = draft.state();
    if (state.releases().withConditions == 0 && state.releases().proposals.empty()) {
        return;
    }
    const std::string production = productionBranchOf(state, site);
    const SiteQueue& queue = state.queue(site.id);
    for (const auto waiting : {queue.waitingOn(production, Action::Deploy), queue.parkedOn(production),
                               queue.waitingOn(production, Action::Create)}) {
        if (waiting && hasConditions(state, site, production)) {
            reviewWaiting(draft, state.at(*waiting));
        }
    }
    for (const Proposal* proposal : proposalsOf(state, site.id)) {
        if (!stillMatters(state, site, *proposal)) {
            endProposal(draft, proposal->id);
            continue;
        }
        const NamedPlace first = placeNamed(state, conditionsOf(state, site).after);
        draft.edit(proposal->id, [&](Proposal& reviewed) {
            reviewed.follows = first.site ? first.site->id : SiteId{};
            reviewed.passedThere = first.site && whyNotProvenOn(state, first, reviewed.commit).empty();
            const auto unmet = unmetConditions(state, site, reviewed.commit);
            reviewed.awaits = !unmet.empty() ? unmet.front().kind
                              : isInTheRunning(state, reviewed) && needsTracing(state, reviewed)
                                  ? Awaits::Lineage
                                  : Awaits::Nothing;
        });
    }
}

void unsettleConditions(Draft& draft) {
    const State& state = draft.state();
    if (state.releases().proposals.empty()) {
        return;
    }
    std::set<Id<Repository>> repositories;
    std::ranges::for_each(draft.written<KnownCommit>(),
                          [&](auto id) { repositories.insert(state.at(id).repository); });
    std::ranges::for_each(draft.written<BranchHead>(),
                          [&](auto id) { repositories.insert(state.at(id).repository); });
    for (const Id<Repository> id : repositories) {
        std::ranges::for_each(sitesOf(state, state.at(id).key),
                              [&](const Site* site) { draft.unsettle(site->id); });
    }
    std::vector<SiteId> changed = draft.written<Site>();
    std::ranges::for_each(changed, [&](SiteId id) { reviewProposals(draft, state.at(id)); });
    if (!changed.empty() || !draft.written<Forge>().empty()) {
        // A site that was missing may have come, or a forge to ask.
        for (const auto& [site, id] : state.releases().proposals) {
            if (const Proposal& each = state.at(id);
                each.awaits == Awaits::Lineage ||
                (each.awaits == Awaits::After && each.follows == SiteId{})) {
                draft.unsettle(site);
            }
        }
    }
    std::ranges::for_each(draft.written<Environment>(),
                          [&](auto id) { changed.push_back(state.at(id).site); });
    const auto& followers = state.releases().proposalsAfter;
    for (const SiteId site : changed) {
        for (auto next = followers.lower_bound({site, {}}); next != followers.end() && next->first == site;
             ++next) {
            draft.unsettle(state.at(next->second).site);
        }
    }
    std::ranges::for_each(draft.written<Proposal>(), [&](auto id) { draft.unsettle(state.at(id).site); });
}

std::optional<BuildId> buildToStart(Draft& draft, BuildId waiting) {
    const State& state = draft.state();
    const Choice choice = state.releases().withConditions == 0 || state.at(waiting).forced
                              ? Choice{}
                              : choiceFor(state, state.at(waiting));
    if (choice.kind == Choice::Kind::Own) {
        return waiting;
    }
    Build standIn = state.at(waiting);
    draft.edit(waiting, [&](Build& staying) {
        staying.state = BuildState::Pending;
        staying.queuedAt.reset();
        staying.frozen = true;
        staying.rebuildFor = choice.kind == Choice::Kind::Nothing ? staying.rebuildFor : std::nullopt;
    });
    if (choice.kind == Choice::Kind::Nothing) {
        return std::nullopt;
    }
    const Environment& environment = *environmentOf(state, standIn.site, standIn.branch);
    standIn.id = {};
    standIn.standsIn = true;
    standIn.requests = 1;
    standIn.submitter = {};
    standIn.retryOf.reset();
    standIn.tag = standIn.attempt = 0;
    standIn.keepsLive = !choice.earlier;
    standIn.commit = choice.earlier ? choice.earlier->commit : environment.liveCommit();
    standIn.order = choice.earlier ? choice.earlier->order : environment.liveOrder;
    standIn.requestedAt = choice.earlier ? choice.earlier->at : draft.now();
    if (!choice.earlier && gateOf(*standIn.rebuildFor) == standIn.gate()) {
        standIn.source = *standIn.rebuildFor;
    }
    const Build& stored = draft.put(std::move(standIn));
    draft.put(Request{.build = stored.id,
                      .at = draft.now(),
                      .source = stored.source,
                      .commit = stored.commit,
                      .requester = Actor::scheduler().name});
    return stored.id;
}

} // namespace headgate
