#include "models/core/state/repository_index.h"

#include "models/core/base/commits.h"
#include "models/core/base/containers.h"
#include "models/core/base/text.h"

namespace headgate {

namespace {

template <class Key, class Row>
void noteIn(std::map<Key, std::set<Id<Row>>>& groups, const Key& key, Id<Row> id, bool in) {
    setMember(groups[key], id, in);
    if (groups[key].empty()) {
        groups.erase(key);
    }
}

template <class Key, class Row>
void noteIn(std::map<Key, Id<Row>>& ids, const Key& key, Id<Row> id, bool in) {
    if (in) {
        ids[key] = id;
    } else if (const auto found = ids.find(key); found != ids.end() && found->second == id) {
        ids.erase(found);
    }
}

} // namespace

void RepositoryIndex::note(const Site& site, bool in) {
    if (site.removed) {
        return;
    }
    if (!site.repository.empty() || site.follow == true) {
        noteIn(sites, foldCase(site.repository.empty() ? site.nameOnPlatform() : site.repository), site.id,
               in);
    }
    if (!site.platformName.empty()) {
        noteIn(renamedSites, foldCase(site.platformName), site.id, in);
    }
}

void RepositoryIndex::note(const Repository& repository, bool in) {
    noteIn(byKey, repository.key, repository.id, in);
    if (!repository.forgeId.empty()) {
        noteIn(byOrigin, repository.origin(), repository.id, in);
    }
}

void RepositoryIndex::note(const BranchHead& head, bool in) {
    if (head.live()) {
        noteIn(heads, {head.repository, head.branch}, head.id, in);
    }
}

void RepositoryIndex::note(const KnownCommit& commit, bool in) {
    if (commit.live()) {
        setMember(commits, {commit.repository, shortCommit(commit.hash), commit.id}, in);
    }
}

void RepositoryIndex::note(const PullRequest& pull, bool in) {
    if (pull.open) {
        noteIn(pullRequests, {pull.repository, pull.branch()}, pull.id, in);
    }
}

void RepositoryIndex::note(const CommitStatus& status, bool in) {
    noteIn(statusesByCommit, {status.site, status.commit}, status.id, in);
    noteIn(statusesByBuild, status.build, status.id, in);
}

} // namespace headgate
