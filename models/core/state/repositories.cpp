#include "models/core/state/repositories.h"

#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"

namespace headgate {

namespace {

const AppPolicy* policyOf(const State& state, const Site& site) {
    const Instance* instance = state.find(Instance::idOf(site.id));
    return instance ? &state.at(instance->app).policy : nullptr;
}

} // namespace

const Repository* knownRepositoryOf(const State& state, const Site& site) {
    return state.all<Repository>().empty() ? nullptr
                                           : repositoryAt(state, foldCase(repositoryOf(state, site)));
}

std::string followedHeadOf(const State& state, const Site& site, const std::string& branch) {
    const Repository* repository = knownRepositoryOf(state, site);
    const bool current = repository && repository->doubts == 0 && follows(state, site) &&
                         site.followedSince <= repository->firstLookAt && forgeOf(state, repository->key);
    const BranchHead* head = current ? headOf(state, repository->id, branch) : nullptr;
    return head ? head->commit : "";
}

const BranchHead* headOf(const State& state, Id<Repository> repository, const std::string& branch) {
    const auto found = state.repositories().heads.find({repository, branch});
    return found == state.repositories().heads.end() ? nullptr : &state.at(found->second);
}

std::map<std::string, std::string> headsOf(const State& state, Id<Repository> repository) {
    std::map<std::string, std::string> commits;
    const auto& all = state.repositories().heads;
    for (auto next = all.lower_bound({repository, ""}); next != all.end() && next->first.first == repository;
         ++next) {
        commits.emplace_hint(commits.end(), next->first.second, state.at(next->second).commit);
    }
    return commits;
}

std::string refOf(const State& state, const Site& site, const std::string& branch) {
    const PullRequest* pull = pullRequestOf(state, site, branch);
    if (!pull) {
        return "refs/heads/" + branch;
    }
    const bool gitLab = state.at(pull->repository).forgeKind == "gitlab";
    return fmt::format("refs/{}/{}/head", gitLab ? "merge-requests" : "pull", pull->number);
}

std::map<std::string, std::string> unfollowedRepositories(const State& state) {
    const auto forges =
        std::ranges::count_if(state.all<Forge>(), [](const auto& entry) { return entry.second.configured; });
    std::map<std::string, std::string> found;
    for (const auto& [key, ids] : state.repositories().sites) {
        if (forgeOf(state, key)) {
            continue;
        }
        const Repository* known = repositoryAt(state, key);
        const bool ambiguous = forges > 1 && key.find(':') == std::string::npos;
        // A repository that was given only so that webhooks match it needs no forge.
        if (std::ranges::any_of(ids, [&](SiteId id) {
                const Site& site = state.at(id);
                return follows(state, site) && (site.follow || ambiguous || (known && known->firstLookAt));
            })) {
            found[key] = ambiguous ? "several forges could have it. Give its sites its whole address"
                                   : "no forge in headgate.toml has it. Add one, or use --no-follow";
        }
    }
    return found;
}

const std::string& repositoryOf(const State& state, const Site& site) {
    if (!site.repository.empty()) {
        return site.repository;
    }
    const AppPolicy* policy = policyOf(state, site);
    return policy && !policy->repository.empty() ? policy->repository : site.nameOnPlatform();
}

std::vector<const Site*> sitesOf(const State& state, const std::string& key) {
    std::set<SiteId> ids;
    if (const auto given = state.repositories().sites.find(key); given != state.repositories().sites.end()) {
        ids = given->second;
    }
    if (const Site* namesake = state.siteOnPlatform(key)) {
        ids.insert(namesake->id);
    }
    for (const auto& [appId, app] : state.all<App>()) {
        if (app.policy.repository.size() != key.size() || foldCase(app.policy.repository) != key) {
            continue;
        }
        for (const auto& [id, instance] : state.all<Instance>()) {
            if (instance.app == appId) {
                ids.insert(instance.site());
            }
        }
    }
    std::vector<const Site*> sites;
    for (const SiteId id : ids) {
        if (const Site& site = state.at(id); !site.removed && foldCase(repositoryOf(state, site)) == key) {
            sites.push_back(&site);
        }
    }
    return sites;
}

const Repository* repositoryAt(const State& state, const std::string& key) {
    const auto found = state.repositories().byKey.find(key);
    return found == state.repositories().byKey.end() ? nullptr : &state.at(found->second);
}

const Forge* forgeOf(const State& state, const std::string& key) {
    const bool bare = key.find(':') == std::string::npos;
    const Repository* known = bare ? repositoryAt(state, key) : nullptr;
    const std::string host = !bare ? key.substr(0, key.find(':')) : known ? known->host : "";
    std::vector<const Forge*> configured;
    for (const auto& [id, forge] : state.all<Forge>()) {
        if (forge.configured &&
            ((!host.empty() && forge.host == host) || (known && known->forge == forge.name))) {
            return &forge;
        }
        if (forge.configured) {
            configured.push_back(&forge);
        }
    }
    // A forge may know itself by another host name than we do, but not as another kind.
    const auto mayHaveSent = [&](const Forge& forge) {
        return !known || known->forgeKind.empty() || known->forgeKind == forge.kind || forge.kind == "git";
    };
    return bare && configured.size() == 1 && mayHaveSent(*configured.front()) ? configured.front() : nullptr;
}

bool follows(const State& state, const Site& site) {
    const AppPolicy* policy = policyOf(state, site);
    return (!policy || policy->pushes) &&
           site.follow.value_or(!site.repository.empty() || (policy && !policy->repository.empty()));
}

bool isFollowed(const State& state, const Repository& repository) {
    return repository.firstLookAt && forgeOf(state, repository.key) &&
           std::ranges::any_of(sitesOf(state, repository.key), [&](const Site* site) {
               return follows(state, *site) && site->followedSince <= repository.firstLookAt;
           });
}

bool isDeletedBranch(const State& state, const Site& site, const std::string& branch) {
    const Repository* repository = knownRepositoryOf(state, site);
    if (!repository) {
        return false;
    }
    const BranchHead* head = headOf(state, repository->id, branch);
    return head ? head->commit.empty()
                : follows(state, site) && site.followedSince <= repository->firstLookAt &&
                      forgeOf(state, repository->key);
}

bool isProtectedBranch(const State& state, const Site& site, const std::string& branch) {
    const Repository* repository = knownRepositoryOf(state, site);
    const Instance* instance = state.find(Instance::idOf(site.id));
    const std::string production = !site.production.empty() ? site.production
                                   : repository             ? repository->defaultBranch
                                                            : "";
    const auto is = [safe = madeSafe(branch)](std::string_view other) { return madeSafe(other) == safe; };
    return is(site.standby) || (instance && is(instance->branch)) ||
           (production.empty() ? is("main") || is("master") : is(production));
}

const PullRequest* openPullRequest(const State& state, Id<Repository> repository, const std::string& branch) {
    const auto& open = state.repositories().pullRequests;
    const auto found = open.find({repository, branch});
    return found == open.end() ? nullptr : &state.at(found->second);
}

std::vector<const PullRequest*> pullRequestsOf(const State& state, Id<Repository> repository) {
    std::vector<const PullRequest*> found;
    const auto& all = state.repositories().pullRequests;
    for (auto next = all.lower_bound({repository, ""}); next != all.end() && next->first.first == repository;
         ++next) {
        found.push_back(&state.at(next->second));
    }
    return found;
}

const PullRequest* pullRequestOf(const State& state, const Site& site, const std::string& branch) {
    const Environment* environment = branch.starts_with("pr-") ? state.environment(site.id, branch) : nullptr;
    const Repository* repository =
        environment && environment->preview ? knownRepositoryOf(state, site) : nullptr;
    return repository ? openPullRequest(state, repository->id, branch) : nullptr;
}

std::string recordedHeadOf(const State& state, const Site& site, const std::string& branch) {
    if (const PullRequest* pull = pullRequestOf(state, site, branch)) {
        return pull->headCommit;
    }
    const Repository* repository = knownRepositoryOf(state, site);
    const BranchHead* head = repository ? headOf(state, repository->id, branch) : nullptr;
    return head ? head->commit : "";
}

const KnownCommit* knownCommit(const State& state, Id<Repository> repository, const std::string& hash) {
    const auto& all = state.repositories().commits;
    const std::string start = foldCase(shortCommit(hash));
    for (auto next = all.lower_bound({repository, start, {}});
         next != all.end() && std::get<0>(*next) == repository && std::get<1>(*next) == start; ++next) {
        if (const KnownCommit& commit = state.at(std::get<2>(*next)); isSameCommit(commit.hash, hash)) {
            return &commit;
        }
    }
    return nullptr;
}

const CommitFacts& factsOf(const State& state, SiteId site, const std::string& commit) {
    static const CommitFacts unknown;
    const Site* found = commit.empty() || state.all<KnownCommit>().empty() ? nullptr : state.find(site);
    const Repository* repository = found ? knownRepositoryOf(state, *found) : nullptr;
    const KnownCommit* known = repository ? knownCommit(state, repository->id, commit) : nullptr;
    return known ? known->facts : unknown;
}

std::string describeCommit(const State& state, SiteId site, const std::string& commit,
                           std::string_view ifEmpty) {
    const std::string& subject = factsOf(state, site, commit).subject;
    return shortCommit(commit, ifEmpty) + (subject.empty() ? "" : " “" + subject + "”");
}

std::map<std::string, FollowedRepository> followedRepositories(const State& state) {
    std::map<std::string, FollowedRepository> followed;
    const auto add = [&](const std::string& repository) {
        std::string key = foldCase(repository);
        if (const Forge* forge = forgeOf(state, key)) {
            followed.try_emplace(std::move(key), FollowedRepository{forge->name, repository});
        }
    };
    for (const auto& [key, ids] : state.repositories().sites) {
        const auto follower =
            std::ranges::find_if(ids, [&](SiteId id) { return follows(state, state.at(id)); });
        if (follower != ids.end()) {
            add(repositoryOf(state, state.at(*follower)));
        }
    }
    for (const auto& [id, app] : state.all<App>()) {
        if (app.policy.pushes && !app.policy.repository.empty()) {
            add(app.policy.repository);
        }
    }
    for (const auto& [id, rollout] : state.all<Rollout>()) {
        for (const Id<Repository> repository : rollout.resolving) {
            const auto sites = sitesOf(state, state.at(repository).key);
            if (!sites.empty()) {
                add(repositoryOf(state, *sites.front()));
            }
        }
    }
    return followed;
}

} // namespace headgate
