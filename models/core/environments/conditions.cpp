#include "models/core/environments/conditions.h"

#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

std::optional<Unmet> unmetCi(const KnownCommit* known, const std::vector<std::string>& required,
                             const std::string& commit) {
    Unmet unmet{Awaits::Ci};
    std::vector<std::string> parts;
    const std::vector<CiResult> results = known ? known->ci : std::vector<CiResult>();
    for (const std::string& name : required) {
        const auto result = std::ranges::find(results, foldCase(name), &CiResult::name);
        if (result == results.end()) {
            unmet.silent = true;
            parts.push_back(name + " has no result");
        } else if (result->state != CiState::Green) {
            unmet.red = unmet.red || result->state == CiState::Red;
            parts.push_back(name + (result->state == CiState::Red ? " has failed" : " is pending"));
        }
    }
    unmet.text = fmt::format("CI is not green for {}: {}", shortCommit(commit), listed(parts));
    return parts.empty() ? std::nullopt : std::optional(unmet);
}

bool needsNoConditions(const State& state, const Build& build) {
    const Site& site = state.at(build.site);
    if (!traitsOf(build.action).deploys || traitsOf(build.source).goesBack ||
        !hasConditions(state, site, build.branch)) {
        return true;
    }
    const std::string live = liveCommitOf(state, build.site, build.branch);
    const Control* pin = pinOf(state, site, build.branch);
    const bool rebuilds =
        build.keepsLive || (build.commit.empty() && whatKeepsLive(state, build) != KeptBy::Nothing);
    return (rebuilds && !(build.commit.empty() && commitToKeep(state, build).empty())) ||
           isSameCommit(build.commit, live) ||
           (pin && isSameCommit(build.commit, pin->get<effect::Pin>().commit));
}

} // namespace

Conditions conditionsOf(const State& state, const Site& site) {
    Conditions conditions{site.require, site.after, site.approval};
    if (const AppPolicy* app = policyOver(state, site)) {
        conditions.require = site.require.empty() ? app->require : site.require;
        conditions.approval = site.approval || app->approval;
        // An app may name one of its own instances, which then goes first.
        if (site.after.empty() && !app->after.empty()) {
            const NamedPlace first = placeNamed(state, app->after);
            const bool isFirst =
                first.site && first.site->id == site.id && first.branch == productionBranchOf(state, site);
            conditions.after = isFirst ? "" : app->after;
        }
    }
    return conditions;
}

bool hasConditions(const State& state, const Site& site, const std::string& branch) {
    if (state.releases().withConditions == 0) {
        return false;
    }
    const AppPolicy* app = site.setsConditions() ? nullptr : policyOver(state, site);
    return (site.setsConditions() || (app && app->setsConditions())) &&
           branch == productionBranchOf(state, site);
}

NamedPlace placeNamed(const State& state, const std::string& text) {
    const std::size_t colon = state.siteNamed(text) ? std::string::npos : text.rfind(':');
    const Site* site = state.siteNamed(text.substr(0, colon));
    if (!site || site->removed) {
        return {};
    }
    return {site, colon == std::string::npos ? productionBranchOf(state, *site) : text.substr(colon + 1)};
}

Result<> checkAfter(const State& state, const std::string& after, bool mustExist) {
    NamedPlace place = after.empty() ? NamedPlace{} : placeNamed(state, after);
    if (!after.empty() && !place.site && mustExist) {
        return fail(Fault::NotFound, "{} names no site. Write SITE for its production, or SITE:BRANCH.",
                    quote(after));
    }
    HEADGATE_TRY(place.site ? checkBranch(place.branch) : Result<>());
    std::set<SiteId> seen;
    for (std::vector<std::string> way; place.site && hasConditions(state, *place.site, place.branch);
         place = placeNamed(state, conditionsOf(state, *place.site).after)) {
        way.push_back(place.site->name);
        if (!seen.insert(place.site->id).second) {
            return fail(Fault::Invalid, "That makes a circle, in which nothing could deploy: {}.",
                        plainLine(fmt::format("{}", fmt::join(way, " after "))));
        }
    }
    return {};
}

std::string whyNotProvenOn(const State& state, const NamedPlace& place, const std::string& commit) {
    const Environment* there = environmentOf(state, place.site->id, place.branch);
    std::set<CheckVerdict> verdicts;
    for (const Deployment& each : there ? std::span(there->deployments) : std::span<const Deployment>()) {
        if (isSameCommit(each.commit, commit)) {
            verdicts.insert(each.verdict);
        }
    }
    if (verdicts.contains(CheckVerdict::Bad) || (there && isRejected(*there, commit))) {
        return "is bad or was rolled back on";
    }
    if (verdicts.contains(CheckVerdict::Good) || verdicts.contains(CheckVerdict::Unchecked)) {
        return "";
    }
    return verdicts.empty() ? "has yet to be live on" : "has yet to pass its checks on";
}

std::vector<const Proposal*> proposalsOf(const State& state, SiteId site) {
    const auto& all = state.releases().proposals;
    std::vector<const Proposal*> found;
    for (auto next = all.lower_bound({site, {}}); next != all.end() && next->first == site; ++next) {
        found.push_back(&state.at(next->second));
    }
    std::ranges::stable_sort(found, std::greater(), &Proposal::order);
    return found;
}

const Proposal* proposalOf(const State& state, SiteId site, const std::string& commit) {
    const auto& all = state.releases().proposals;
    for (auto next = all.lower_bound({site, {}}); next != all.end() && next->first == site; ++next) {
        if (const Proposal& each = state.at(next->second); isSameCommit(each.commit, commit)) {
            return &each;
        }
    }
    return nullptr;
}

const Forge* forgeToAsk(const State& state, const Site& site) {
    const Forge* forge = forgeOf(state, foldCase(repositoryOf(state, site)));
    return forge && forge->kind != "git" ? forge : nullptr;
}

const KnownCommit* knownCommitOf(const State& state, const Site& site, const std::string& commit) {
    const Repository* repository = knownRepositoryOf(state, site);
    return repository ? knownCommit(state, repository->id, commit) : nullptr;
}

std::vector<Unmet> unmetConditions(const State& state, const Site& site, const std::string& commit,
                                   bool approved) {
    const Conditions conditions = conditionsOf(state, site);
    if (!isHash(commit) || commit.size() < shortestHash) {
        return {{!conditions.require.empty() ? Awaits::Ci
                 : conditions.approval       ? Awaits::Approval
                                             : Awaits::After,
                 "Its conditions need a commit's hash, and none is known. Push, or request one"}};
    }
    std::vector<Unmet> unmet;
    if (const auto ci = unmetCi(knownCommitOf(state, site, commit), conditions.require, commit)) {
        unmet.push_back(*ci);
    }
    const Proposal* proposal = proposalOf(state, site.id, commit);
    if (!conditions.after.empty()) {
        // An excerpt of the state may lack the other site. Then the last review's word stands.
        const NamedPlace place = placeNamed(state, conditions.after);
        const bool reviewed = proposal && proposal->follows != SiteId{};
        const std::string why = place.site              ? whyNotProvenOn(state, place, commit)
                                : !reviewed             ? "waits for a site that does not exist:"
                                : proposal->passedThere ? ""
                                                        : "has yet to work on";
        if (!why.empty()) {
            unmet.push_back(
                {Awaits::After, fmt::format("{} {} {}", shortCommit(commit), why, conditions.after)});
        }
    }
    if (conditions.approval && !approved && (!proposal || proposal->approvedBy.empty())) {
        unmet.push_back({Awaits::Approval, shortCommit(commit) + " awaits approval"});
    }
    return unmet;
}

std::vector<Unmet> unmetConditions(const State& state, const Build& build) {
    if (needsNoConditions(state, build)) {
        return {};
    }
    const RolloutTarget* target = targetOf(state, build);
    return unmetConditions(state, state.at(build.site), build.commit,
                           target && state.at(target->rollout).approved &&
                               !hasLostItsBuild(state, *target, build));
}

bool isInTheRunning(const State& state, const Proposal& proposal) {
    const Environment* environment = environmentOf(state, proposal.site, proposal.branch);
    return !proposal.spent && environment && proposal.order > environment->liveOrder &&
           !isSameCommit(proposal.commit, environment->liveCommit()) &&
           !isRejected(*environment, proposal.commit) &&
           std::ranges::none_of(state.queue(proposal.site).deployingOn(proposal.branch), [&](BuildId id) {
               const Build& running = state.at(id);
               return !running.rebuilds() &&
                      (running.order >= proposal.order || isSameCommit(running.commit, proposal.commit));
           });
}

bool needsTracing(const State& state, const Proposal& proposal) {
    const Site& site = state.at(proposal.site);
    const std::string head = proposal.onBranch ? recordedHeadOf(state, site, proposal.branch) : "";
    return !head.empty() && !isSameCommit(head, proposal.commit) && proposal.tracedTo != head &&
           forgeToAsk(state, site);
}

Choice choiceFor(const State& state, const Build& build) {
    if (unmetConditions(state, build).empty()) {
        return {};
    }
    const Site& site = state.at(build.site);
    if (build.action != Action::Deploy || build.parked || build.keepsLive || targetOf(state, build) ||
        pinOf(state, site, build.branch)) {
        return {Choice::Kind::Nothing};
    }
    for (const Proposal* each : proposalsOf(state, site.id)) {
        if (each->branch == build.branch && each->order < build.order && isInTheRunning(state, *each) &&
            unmetConditions(state, site, each->commit).empty() && !needsTracing(state, *each)) {
            return {Choice::Kind::Earlier, each};
        }
    }
    // A rebuild must not follow a deploy that is about to change the live commit.
    const bool rebuilds = build.rebuildFor && state.queue(site.id).deployingOn(build.branch).empty() &&
                          !liveCommitOf(state, site.id, build.branch).empty();
    return {rebuilds ? Choice::Kind::Rebuild : Choice::Kind::Nothing};
}

} // namespace headgate
