#include "models/core/commands/history_rows.h"

#include "models/core/base/names.h"
#include "models/core/base/repository_name.h"
#include "models/core/base/text.h"
#include "models/core/state/repositories.h"

namespace headgate {

void HistoryRequest::add(const State& state, const Command& command) {
    std::visit(
        [&]<class Kind>(const Kind& kind) {
            if constexpr (std::is_same_v<Kind, Once>) {
                answerKeys.push_back(kind.key);
                add(state, kind.what);
            } else if constexpr (std::is_same_v<Kind, Together>) {
                for (const Command& part : kind.commands) {
                    add(state, part);
                }
            } else if constexpr (requires { want(*this, state, kind); }) {
                want(*this, state, kind);
            }
        },
        command.kind());
}

void HistoryRequest::addSite(const State& state, const std::string& name) {
    if (!state.siteNamed(name) && checkSiteName(name)) {
        siteNames.push_back(foldCase(name));
    }
}

void HistoryRequest::addBranch(const State& state, const std::string& key, const std::string& branch,
                               const std::string& commit) {
    if (const Repository* repository = repositoryAt(state, key);
        repository && checkBranch(branch) && checkCommit(commit)) {
        branches.emplace(repository->id, branch, commit);
    }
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
