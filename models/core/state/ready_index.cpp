#include "models/core/state/ready_index.h"

#include "models/core/base/containers.h"

namespace headgate {

void ContenderLine::note(TeamNumber team, const Contender& contender, bool in) {
    setMember(byTeam_[team].contenders, contender, in);
}

void ContenderLine::rank(TeamNumber team, const TeamStanding& standing) {
    const auto found = byTeam_.find(team);
    if (found == byTeam_.end()) {
        return;
    }
    auto& [contenders, listed] = found->second;
    std::optional<Contender> head;
    if (!standing.blocked && !contenders.empty()) {
        head = *contenders.begin();
        head->teamInProgress = head->tier == Tier::Front ? 0 : standing.inProgress;
        head->placeInTeam = 0;
    }
    if (head == listed) {
        return;
    }
    if (listed) {
        heads_.erase({*listed, team});
    }
    if (head) {
        heads_.insert({*head, team});
    }
    listed = head;
}

TeamStanding& ReadyIndex::standingOf(TeamNumber team) {
    standings_.resize(std::max(standings_.size(), team + 1));
    return standings_[team];
}

void ReadyIndex::note(const Entry& entry, bool in) {
    Contenders& offers = groups_[entry.group];
    (entry.hasSlot ? offers.ready : offers.siteFull).note(entry.team, entry.contender, in);
    markMoved(entry.team);
}

void ReadyIndex::markMoved(TeamNumber team) {
    if (moved_.empty() || moved_.back() != team) {
        moved_.push_back(team);
    }
}

void ReadyIndex::replace(SiteId site, Entries entries) {
    const auto old = bySite_.find(site.value);
    if (old == bySite_.end() ? entries.empty() : old->second == entries) {
        return;
    }
    for (std::size_t i = 0; old != bySite_.end() && i < old->second.size(); ++i) {
        note(old->second[i], false);
    }
    for (const Entry& entry : entries) {
        note(entry, true);
    }
    if (entries.empty()) {
        bySite_.erase(site.value);
    } else {
        bySite_[site.value] = std::move(entries);
    }
}

void ReadyIndex::setStanding(TeamNumber team, const TeamStanding& standing) {
    if (std::exchange(standingOf(team), standing) != standing) {
        markMoved(team);
    }
}

void ReadyIndex::rank() {
    for (; !moved_.empty(); moved_.pop_back()) {
        const TeamNumber team = moved_.back();
        for (auto& [group, offers] : groups_) {
            const TeamStanding standing =
                group.republishes ? TeamStanding{.blocked = standingOf(team).held} : standingOf(team);
            offers.ready.rank(team, standing);
            offers.siteFull.rank(team, standing);
        }
    }
}

} // namespace headgate
