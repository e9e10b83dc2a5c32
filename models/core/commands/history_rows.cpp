#include "models/core/commands/history_rows.h"

#include "models/core/base/names.h"
#include "models/core/base/repository_name.h"
#include "models/core/base/text.h"
#include "models/core/state/repositories.h"

namespace headgate {

void HistoryRequest::add(const State& state, const Command& command) {
    const auto name = [&](const std::string& site) {
        if (!state.siteNamed(site) && checkSiteName(site)) {
            siteNames.push_back(foldCase(site));
        }
    };
    const auto branch = [&](const std::string& key, const std::string& branchName,
                            const std::string& commit) {
        if (const Repository* repository = repositoryAt(state, key);
            repository && checkBranch(branchName) && checkCommit(commit)) {
            branches.emplace(repository->id, branchName, commit);
        }
    };
    std::visit(
        [&]<class Kind>(const Kind& kind) {
            if constexpr (requires { kind.builds; }) {
                std::ranges::copy_if(kind.builds, std::back_inserter(builds),
                                     [&](BuildId id) { return !state.find(id); });
                if (const auto filter = BuildFilter::of(state, kind.criteria, usualTargetsOf<Kind>);
                    kind.criteria.given() && filter && filter->mayMatchFinished()) {
                    filters.push_back(*filter);
                }
            } else if constexpr (std::is_same_v<Kind, Once>) {
                answerKeys.push_back(kind.key);
                add(state, kind.what);
            } else if constexpr (std::is_same_v<Kind, Submit>) {
                if (!kind.key.empty()) {
                    requestKeys.push_back(kind.key);
                }
            } else if constexpr (std::is_same_v<Kind, Push>) {
                for (const std::string& key : repositoryKeysOf(state, kind)) {
                    branch(key, kind.branch, kind.after);
                }
            } else if constexpr (std::is_same_v<Kind, Look>) {
                for (const Look::Move& move : kind.moves) {
                    branch(kind.key, move.branch, move.to);
                }
            } else if constexpr (std::is_same_v<Kind, OutsideDeployments>) {
                for (const OutsideDeployments::Deployment& deployment : kind.deployments) {
                    references.push_back(deployment.reference);
                    name(deployment.site);
                }
            } else if constexpr (std::is_same_v<Kind, AddSite>) {
                name(kind.site.name);
            } else if constexpr (std::is_same_v<Kind, ImportSites>) {
                std::ranges::for_each(kind.rows, name, [](const auto& row) { return row.site.name; });
            } else if constexpr (std::is_same_v<Kind, ImportInstances>) {
                std::ranges::for_each(kind.rows, name, &ImportInstances::Row::name);
            } else if constexpr (std::is_same_v<Kind, Rollback>) {
                if (kind.to) {
                    builds.push_back(*kind.to);
                } else if (const Site* site = state.siteNamed(kind.site); site && checkBranch(kind.branch)) {
                    deploys.emplace(site->id, kind.branch);
                }
            } else if constexpr (std::is_same_v<Kind, Undo>) {
                entries.push_back(kind.entry);
            } else if constexpr (std::is_same_v<Kind, Together>) {
                for (const Command& part : kind.commands) {
                    add(state, part);
                }
            }
        },
        command.kind());
}

std::string hostOf(const Push& push) {
    return push.facts.addresses.empty()
               ? ""
               : RepositoryName::parse(push.facts.addresses.front()).value_or(RepositoryName{}).host;
}

std::set<std::string> currentKeysOf(const Push& push) {
    std::set<std::string> keys{foldCase(push.repository)};
    for (const std::string& address : push.facts.addresses) {
        if (const auto name = RepositoryName::parse(address)) {
            keys.insert(foldCase(name->text()));
            keys.insert(foldCase(RepositoryName{name->host, push.repository}.text()));
        }
    }
    return keys;
}

std::set<std::string> repositoryKeysOf(const State& state, const Push& push) {
    std::set<std::string> keys = currentKeysOf(push);
    const auto& byOrigin = state.repositories().byOrigin;
    if (const auto same =
            byOrigin.find(Repository{.host = hostOf(push), .forgeId = push.facts.forgeId}.origin());
        same != byOrigin.end()) {
        for (const Id<Repository> id : same->second) {
            keys.insert(state.at(id).key);
        }
    }
    return keys;
}

} // namespace headgate
