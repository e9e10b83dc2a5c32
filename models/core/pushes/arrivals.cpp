#include "models/core/pushes/arrivals.h"

#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/state/repositories.h"

namespace headgate {

Deliveries earlier(const Context& context, const Arrival& arrival) {
    Deliveries found;
    const auto gather = [&](const auto& deliveries) {
        for (const auto& [id, other] : deliveries) {
            if (other.repositoryId == arrival.repository && other.branch == arrival.delivery.branch &&
                other.changedAt.has_value() == arrival.delivery.changedAt.has_value()) {
                found.push_back(&other);
            }
        }
    };
    gather(context.history.deliveries);
    gather(context.state().all<Delivery>());
    return found;
}

std::optional<std::string> recordedHead(const State& state, Id<Repository> repository,
                                        const std::string& branch) {
    const BranchHead* head = headOf(state, repository, branch);
    return head ? std::optional(head->commit) : std::nullopt;
}

void setHead(Draft& draft, Id<Repository> repository, const std::vector<const Site*>& sites,
             const std::string& branch, const std::optional<std::string>& commit) {
    const auto nightly = [&](const Site* site) { return std::ranges::count(site->nightly, branch) > 0; };
    const BranchHead* known = headOf(draft.state(), repository, branch);
    if (commit && (!commit->empty() || std::ranges::any_of(sites, nightly))) {
        draft.update(BranchHead{known ? known->id : Id<BranchHead>{}, repository, branch, *commit});
    } else if (known && (commit || known->commit.empty())) {
        draft.edit(known->id, [&](BranchHead& gone) { gone.forgottenAt = draft.now(); });
    }
}

void setDefaultBranch(const Context& context, Id<Repository> id, const std::vector<const Site*>& sites,
                      const std::string& branch) {
    const std::string former = context.state().at(id).defaultBranch;
    if (branch == former || !checkBranch(branch)) {
        return;
    }
    context.draft.edit(id, [&](Repository& repository) { repository.defaultBranch = branch; });
    for (const Site* site : sites) {
        if (!former.empty() && !site->teardown.empty() && site->production.empty()) {
            context.draft.edit(site->id, [&](Site& kept) {
                (kept.standby.empty() ? kept.standby : kept.production) = former;
            });
            context.audit(
                {.action = "site-edit",
                 .scope = Scope::site(site->name),
                 .summary = fmt::format("The default branch of {} is now {}; {} will not be torn down",
                                        site->name, branch, former)});
        }
    }
}

Id<Repository> repositoryFor(Draft& draft, const std::string& key) {
    const Repository* known = repositoryAt(draft.state(), key);
    return known ? known->id : draft.put(Repository{.key = key}).id;
}

void askTheForge(Draft& draft, Id<Repository> repository) {
    draft.edit(repository, [](Repository& doubted) { ++doubted.doubts; });
}

Result<> checkPullRequest(const PullRequest& pull) {
    if (!pull.open) {
        return {};
    }
    for (const std::string& branch : {pull.headBranch, pull.baseBranch}) {
        HEADGATE_TRY(branch.empty() ? Result<>() : checkBranch(branch));
    }
    HEADGATE_TRY(checkCommit(pull.headCommit));
    return checkCommit(pull.baseCommit);
}

bool setPullRequest(Draft& draft, Id<Repository> repository, PullRequest pull) {
    const PullRequest* known = openPullRequest(draft.state(), repository, pull.branch());
    const bool moved = pull.open && (!known || known->headCommit != pull.headCommit);
    pull.id = known ? known->id : Id<PullRequest>{};
    pull.repository = repository;
    for (std::string* text :
         {&pull.title, &pull.headBranch, &pull.headCommit, &pull.baseBranch, &pull.baseCommit}) {
        *text = plainLine(*text, 255);
    }
    if (known || pull.open) {
        draft.update(std::move(pull));
    }
    return moved;
}

} // namespace headgate
