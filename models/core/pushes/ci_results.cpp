#include "models/core/pushes/ci_results.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/proposals.h"
#include "models/core/pushes/arrivals.h"
#include "models/core/pushes/known_commits.h"
#include "models/core/state/repositories.h"

#include <ranges>

namespace headgate {

namespace {

std::set<std::string> requiredBy(const State& state, const std::vector<const Site*>& sites) {
    std::set<std::string> names;
    for (auto site = sites.begin(); state.releases().withConditions > 0 && site != sites.end(); ++site) {
        std::ranges::transform(conditionsOf(state, **site).require, std::inserter(names, names.end()),
                               foldCase);
    }
    return names;
}

KnownCommit commitToEdit(Draft& draft, const std::string& key, const std::string& hash) {
    const Id<Repository> repository = repositoryFor(draft, key);
    const KnownCommit* known = knownCommit(draft.state(), repository, hash);
    return known ? *known : KnownCommit{.repository = repository, .hash = foldCase(hash)};
}

/// Webhooks come in any order. Returns false if the order of this one and the stored result cannot be told.
bool mergeResult(std::vector<CiResult>& results, const CiResult& news) {
    const auto stored = std::ranges::find(results, news.name, &CiResult::name);
    if (stored == results.end()) {
        results.push_back(news);
        return true;
    }
    const auto rank = [](const CiResult& each) {
        return std::tuple(each.at, each.serial, each.state != CiState::Pending);
    };
    if (news.at == stored->at && stored->serial == 0) {
        return news.state == stored->state;
    }
    *stored = rank(news) >= rank(*stored) ? news : *stored;
    return true;
}

} // namespace

Outcome receiveCi(const Context& context, const Push& push, const std::set<std::string>& keys) {
    std::vector<std::string> noted;
    for (const std::string& key :
         isHash(push.after) && push.after.size() <= 64 ? keys : std::set<std::string>()) {
        const auto sites = sitesOf(context.state(), key);
        const std::set<std::string> required = requiredBy(context.state(), sites);
        for (CiResult result : *push.ci) {
            result.name = foldCase(result.name);
            if (required.contains(result.name)) {
                KnownCommit commit = commitToEdit(context.draft, key, push.after);
                commit.ciDoubts += mergeResult(commit.ci, result) ? 0 : 1;
                context.draft.update(commit);
                forgetOldCommits(context.draft, commit.repository, sites);
                noted.push_back(fmt::format("{} is {}", result.name, nameOf(result.state)));
            }
        }
    }
    const std::string result = noted.empty()
                                   ? "No site requires this CI result."
                                   : fmt::format("On {}, {}.", shortCommit(push.after), listed(noted));
    // CI is far busier than people are, so its deliveries are answered and not stored.
    return {.summary = result,
            .delivery = Delivery{.at = context.now(),
                                 .forge = push.forge,
                                 .repository = plainLine(push.repository, 255),
                                 .after = plainLine(push.after, 64),
                                 .result = result}};
}

Result<Outcome> handle(const Context& context, const CiLooked& command) {
    const std::set<std::string> required = requiredBy(context.state(), sitesOf(context.state(), command.key));
    KnownCommit commit = commitToEdit(context.draft, command.key, command.commit);
    std::map<std::string, CiResult> listed;
    for (CiResult result : command.results) {
        result.name = foldCase(result.name);
        result.serial = 0;
        // Of several jobs with one name, the worst counts.
        if (const auto [entry, isNew] = listed.try_emplace(result.name, result); !isNew) {
            entry->second = {result.name, std::max(entry->second.state, result.state),
                             std::max(entry->second.at, result.at)};
        }
    }
    for (const CiResult& stored : commit.ci) {
        // A webhook may have overtaken the look.
        if (const auto [entry, isNew] = listed.try_emplace(stored.name, stored);
            !isNew &&
            std::pair(stored.at, stored.state != CiState::Pending) >
                std::pair(entry->second.at, entry->second.state != CiState::Pending) &&
            stored.serial != 0) {
            entry->second = stored;
        }
    }
    commit.ci.clear();
    for (const auto& [name, result] : listed) {
        commit.ci.insert(commit.ci.end(), required.contains(name) ? 1 : 0, result);
    }
    const bool wasAsked = commit.ciDoubts > 0;
    commit.ciDoubts = commit.ciDoubts == command.doubts ? 0 : commit.ciDoubts;
    commit.ciLookedAt = wasAsked || !(context.now() - commit.ciLookedAt.value_or(Time()) < 5min)
                            ? context.now()
                            : commit.ciLookedAt;
    context.draft.update(std::move(commit));
    return Outcome{};
}

Result<Outcome> handle(const Context& context, const CommitTraced& command) {
    for (const Site* site : sitesOf(context.state(), command.key)) {
        const Proposal* proposal = proposalOf(context.state(), site->id, command.commit);
        if (!proposal || !proposal->onBranch ||
            recordedHeadOf(context.state(), *site, proposal->branch) != command.head) {
            continue;
        }
        if (command.contained) {
            context.draft.edit(proposal->id, [&](Proposal& traced) { traced.tracedTo = command.head; });
        } else {
            endProposal(context.draft, proposal->id);
        }
    }
    return Outcome{};
}

bool isCiUnknown(const State& state, const Site& site, const std::string& commit, Time now) {
    const KnownCommit* known = knownCommitOf(state, site, commit);
    return isHash(commit) && commit.size() >= shortestHash && forgeToAsk(state, site) &&
           !(known && known->ciLookedAt && now - *known->ciLookedAt < 10min);
}

void askAboutCi(Draft& draft, const Site& site, const std::string& commit) {
    KnownCommit asked = commitToEdit(draft, foldCase(repositoryOf(draft.state(), site)), commit);
    asked.ciDoubts = std::max(asked.ciDoubts, 1);
    draft.update(std::move(asked));
}

std::vector<CiQuestion> questionsForForges(const State& state) {
    std::map<std::tuple<std::string, std::string, std::string>, CiQuestion> questions;
    const auto ask = [&](const Site& site, const std::string& commit, const std::string& head, bool settled) {
        const std::string& repository = repositoryOf(state, site);
        const KnownCommit* known = knownCommitOf(state, site, commit);
        if (const Forge* forge = forgeToAsk(state, site)) {
            const CiQuestion question{forge->name, foldCase(repository),
                                      repository,  commit,
                                      head,        known && head.empty() ? known->ciDoubts : 0,
                                      settled};
            bool& all = questions.try_emplace({question.key, commit, head}, question).first->second.settled;
            all = all && settled;
        }
    };
    for (const auto& [id, proposal] : state.all<Proposal>()) {
        const Site& site = state.at(proposal.site);
        if (state.queue(site.id).waiting().empty() || proposal.spent) {
            continue;
        }
        if (proposal.awaits == Awaits::Lineage) {
            ask(site, proposal.commit, recordedHeadOf(state, site, proposal.branch), false);
        }
        if (!conditionsOf(state, site).require.empty()) {
            ask(site, proposal.commit, "", proposal.awaits != Awaits::Ci);
        }
    }
    for (auto next = state.all<KnownCommit>().begin();
         state.releases().withConditions > 0 && next != state.all<KnownCommit>().end(); ++next) {
        const KnownCommit& commit = next->second;
        if (const auto sites = commit.ciDoubts > 0 ? sitesOf(state, state.at(commit.repository).key)
                                                   : std::vector<const Site*>();
            !sites.empty()) {
            ask(*sites.front(), commit.hash, "", true);
        }
    }
    std::vector<CiQuestion> all;
    std::ranges::move(questions | std::views::values, std::back_inserter(all));
    return all;
}

} // namespace headgate
