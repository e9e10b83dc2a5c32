#include "tests/checkers/rejections.h"

#include "models/core/base/text.h"
#include "tests/checkers/safety.h"

#include <ranges>

namespace headgate {

namespace {

std::string commitIn(const Build& build) {
    return !build.builtCommit.empty() ? build.builtCommit.str() : build.commit;
}

/// Returns the head of a build's branch, as Headgate has been told it.
std::string toldHeadOf(const Record& record, const Build& build) {
    for (const auto& [id, head] : record.all<BranchHead>()) {
        const std::string& key = record.all<Repository>().at(head.repository).key;
        if (head.live() && head.branch == build.branch &&
            key == record.all<Site>().at(build.site).repository) {
            return head.commit;
        }
    }
    return "";
}

bool isPinned(const Record& record, const Build& build) {
    return std::ranges::any_of(record.all<Control>() | std::views::values, [&](const Control& control) {
        const auto* pin = control.as<effect::Pin>();
        return pin && !control.endedAt && pin->branch == build.branch &&
               control.scope.name == record.all<Site>().at(build.site).name;
    });
}

} // namespace

bool RejectionChecker::wasLeft(SiteId site, const std::string& branch, const std::string& commit) const {
    const auto past = pasts_.find({site, branch});
    return past != pasts_.end() && past->second.left.contains(commit);
}

void RejectionChecker::noteRequest(const Record& record, const Request& request, bool liveIsCertain) {
    const Build& build = record.all<Build>().at(request.build);
    Past& past = pasts_[{build.site, build.branch}];
    past.parked.erase(build.id);
    for (auto& [id, outdated] : past.parked) {
        outdated =
            outdated || (request.requester == "forge" && record.all<Build>().at(id).commit != request.commit);
    }
    if ((request.source == Source::Rollback || request.source == Source::Revert) &&
        !(build.retryOf && request.requester == "scheduler")) {
        past.left.insert(past.live);
        past.left.insert(past.begunSince.begin(), past.begunSince.end());
        if (liveIsCertain && !past.live.empty() && past.live != request.commit) {
            past.rejected.insert(past.live);
        }
    }
    const bool byHeadgate = request.requester == "scheduler" && request.source != Source::Rollout &&
                            request.source != Source::Revert;
    const bool isRetry = build.retryOf && request.source == Source::Manual;
    if (!byHeadgate && !isRetry && request.requester != "forge") {
        past.rejected.erase(request.commit);
    }
}

void RejectionChecker::check(const Record& record, const Changes& changes,
                             const std::vector<BuildId>& started) {
    // Within one commit it cannot be told whether a deploy ended before a rollback or after it.
    std::set<std::pair<SiteId, std::string>> justDeployed;
    for (const Build& build : changes.of<Build>()) {
        if (build.state == BuildState::Success || build.wrongCommit) {
            justDeployed.emplace(build.site, build.branch);
            pasts_[{build.site, build.branch}].begunSince.insert(commitIn(build));
        }
    }
    for (const Rollout& revert : changes.of<Rollout>()) {
        for (const RolloutTarget& target : changes.of<RolloutTarget>()) {
            if (revert.onlyReverts && target.rollout == revert.id && target.id > lastTarget_) {
                pasts_[{target.site, target.branch}].rejected.insert(revert.commit);
            }
        }
    }
    lastTarget_ =
        record.all<RolloutTarget>().empty() ? TargetId{} : record.all<RolloutTarget>().rbegin()->first;
    for (const Request& request : changes.of<Request>()) {
        const Build& build = record.all<Build>().at(request.build);
        noteRequest(record, request, !justDeployed.contains({build.site, build.branch}));
    }
    for (const Build& build : changes.of<Build>()) {
        Past& past = pasts_[{build.site, build.branch}];
        if (build.parked) {
            past.parked.try_emplace(build.id, false);
        } else if (const auto freed = past.parked.extract(build.id);
                   freed && freed.mapped() && build.live() && !build.forced) {
            throw Violation(fmt::format("{} goes on with {}, which its branch left while it was pinned",
                                        label(build.id), build.commit));
        }
        if (build.state == BuildState::Skipped && build.message == "The site passes its checks again.") {
            past.rejected.erase(past.live); // Its automatic rollback has been called off.
        } else if (build.state == BuildState::Success && build.action == Action::Teardown) {
            past.live.clear();
            past.begunSince.clear();
            past.parked.clear();
        } else if (build.state == BuildState::Success || build.wrongCommit) {
            past.live = commitIn(build);
            past.begunSince.clear();
            if (build.commit.empty()) {
                past.rejected.erase(past.live); // Nobody could know what the head would be.
            }
        } else if (build.startedAt) {
            past.begunSince.insert({build.commit, build.headAtStart});
        }
    }
    for (const BuildId id : started) {
        const Build& build = record.all<Build>().at(id);
        const Past& past = pasts_[{build.site, build.branch}];
        const std::string commit = build.commit.empty() ? toldHeadOf(record, build) : build.commit;
        if (build.action == Action::Deploy && !build.forced && commit != past.live &&
            past.rejected.contains(commit) && !isPinned(record, build)) {
            throw Violation(fmt::format("{} brought back the rejected commit {}", label(id), commit));
        }
    }
}

} // namespace headgate
