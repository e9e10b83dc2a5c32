#include "models/core/state/site_queue.h"

namespace headgate {

bool QueuePosition::displaces(const QueuePosition& queued) const {
    const auto standing = [](const QueuePosition& place) {
        return std::tuple(place.branchBusy, place.restored, place.refusedAt, place.tier,
                          place.tier == Tier::Front ? place.order : 0);
    };
    return standing(*this) < standing(queued);
}

SiteQueue::Entry SiteQueue::entryOf(const Build& build) const {
    const bool queued = build.state == BuildState::Queued;
    QueuePosition place{.restored = build.epoch < epoch_,
                        .refusedAt = build.refusedAt.value_or(Time()),
                        .tier = build.gate() && !build.aged ? Tier::Bulk : Tier::Interactive,
                        .order = queued ? build.queuedAt->time_since_epoch().count() : 0,
                        .id = build.id};
    if (build.frontAt) {
        place.tier = Tier::Front;
        place.order = -build.frontAt->time_since_epoch().count();
    }
    if (build.action == Action::Create) {
        // The site's other builds wait for its creation.
        place = {.tier = Tier::Create, .order = place.order, .id = build.id};
    }
    const std::size_t line = queued                ? queuedLine
                             : build.parked        ? parkedLine
                             : build.frozen        ? frozenLine
                             : build.republishes() ? keptLine
                             : build.gate()        ? static_cast<std::size_t>(*build.gate())
                                                   : pendingLine;
    // A rebuild has no commit of its own to be newer with, and may be given the live one as it starts.
    return {line, place, build.commit.empty() && build.rebuilds(), build.action};
}

bool SiteQueue::isBusyFor(const Branch& branch, const Entry& entry) const {
    const bool together = overlap_ == Overlap::Parallel ||
                          (overlap_ == Overlap::Ordered && branch.unordered == 0 && !entry.runsAlone);
    return !branch.inProgress.empty() &&
           (!together || branch.tearingDown || entry.action == Action::Teardown);
}

void SiteQueue::replace(const Build* before, const Build* after) {
    const Build& build = after ? *after : *before;
    const bool waited = before && before->waiting();
    const bool waits = after && after->waiting();
    const bool ran = before && before->inProgress();
    const bool runs = after && after->inProgress();
    if (waited != waits) {
        setMember(waiting_, build.id, waits);
    }
    if (ran != runs) {
        setMember(inProgress_, build.id, runs);
    }
    overCap_ += int{runs && after->allowance == DrainAllowance::Site} -
                int{ran && before->allowance == DrainAllowance::Site};
    republishing_ += int{runs && after->republishes()} - int{ran && before->republishes()};

    if (!traitsOf(build.action).ofOneBranch) {
        if (waited) {
            leaveLine(entryOf(*before));
        }
        if (waits) {
            joinLine(entryOf(*after));
        }
        setMember(exclusive_, {build.action, build.id}, waits || runs);
        return;
    }

    auto position = branches_.find(build.branch);
    if (position == branches_.end()) {
        branches_.insert({build.branch});
        position = branches_.find(build.branch);
    }
    Branch& branch = branches_.own(position);
    if (waited) {
        const auto entry =
            std::ranges::find(branch.waiting, build.id, [](const Entry& e) { return e.place.id; });
        leaveLine(*entry);
        branch.waiting.erase(entry);
    }
    if (waits) {
        joinLine(branch.waiting.emplace_back(entryOf(*after)));
    }
    if (ran) {
        branch.inProgress.erase(std::ranges::find(branch.inProgress, build.id));
    }
    if (runs) {
        branch.inProgress.insert(std::ranges::upper_bound(branch.inProgress, build.id), build.id);
    }
    branch.unordered += int{runs && after->publishing == Publishing::Unasked} -
                        int{ran && before->publishing == Publishing::Unasked};
    if (build.action == Action::Teardown && ran != runs) {
        branch.tearingDown = runs;
    }
    markBusy(branch);
    if (branch.waiting.empty() && branch.inProgress.empty()) {
        branches_.erase(position);
    }
}

void SiteQueue::markBusy(Branch& branch) {
    for (Entry& entry : branch.waiting) {
        if (const bool busy = isBusyFor(branch, entry); entry.place.branchBusy != busy) {
            leaveLine(entry);
            entry.place.branchBusy = busy;
            joinLine(entry);
        }
    }
}

std::optional<BuildId> SiteQueue::exclusive(Action action) const {
    const auto found = exclusive_.lower_bound({action, {}});
    return found != exclusive_.end() && found->first == action ? std::optional(found->second) : std::nullopt;
}

std::optional<BuildId> SiteQueue::waitingOn(const std::string& branch, Action action, bool parked) const {
    if (!traitsOf(action).ofOneBranch) {
        const auto id = exclusive(action);
        return id && waiting_.contains(*id) ? id : std::nullopt;
    }
    const auto found = branches_.find(branch);
    if (found == branches_.end()) {
        return std::nullopt;
    }
    const auto entry = std::ranges::find_if(found->waiting, [&](const Entry& e) {
        return e.action == action && (e.line == parkedLine) == parked;
    });
    return entry == found->waiting.end() ? std::nullopt : std::optional(entry->place.id);
}

std::span<const BuildId> SiteQueue::deployingOn(const std::string& branch) const {
    const auto found = branches_.find(branch);
    return found == branches_.end() ? std::span<const BuildId>()
                                    : std::span(found->inProgress.data(), found->inProgress.size());
}

std::optional<BuildId> SiteQueue::blockerOf(const Build& build) const {
    if (!traitsOf(build.action).ofOneBranch) {
        return inProgress_.empty() ? std::nullopt : std::optional(*inProgress_.begin());
    }
    if (!exclusive_.empty()) {
        return exclusive_.begin()->second;
    }
    const auto branch = branches_.find(build.branch);
    return branch != branches_.end() && isBusyFor(*branch, entryOf(build))
               ? std::optional(branch->inProgress.front())
               : std::nullopt;
}

} // namespace headgate
