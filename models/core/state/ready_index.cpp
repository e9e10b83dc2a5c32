#include "models/core/state/ready_index.h"

#include "models/core/base/containers.h"

namespace headgate {

void ContenderLine::noteHead(TeamNumber team, const TeamStanding& standing, Contender head, bool in) {
    if (!standing.blocked) {
        head.teamInProgress = head.tier == Tier::Front ? 0 : standing.inProgress;
        setMember(heads_, {head, team}, in);
    }
}

void ContenderLine::note(TeamNumber team, const TeamStanding& standing, const Contender& contender, bool in) {
    SharedSet<Contender>& ofTeam = byTeam_[team];
    const bool changesHead = ofTeam.empty() || contender <= *ofTeam.begin();
    if (changesHead && !ofTeam.empty()) {
        noteHead(team, standing, *ofTeam.begin(), false);
    }
    setMember(ofTeam, contender, in);
    if (changesHead && !ofTeam.empty()) {
        noteHead(team, standing, *ofTeam.begin(), true);
    }
}

void ContenderLine::rerank(TeamNumber team, const TeamStanding& before, const TeamStanding& after) {
    if (const auto found = byTeam_.find(team); found != byTeam_.end() && !found->second.empty()) {
        noteHead(team, before, *found->second.begin(), false);
        noteHead(team, after, *found->second.begin(), true);
    }
}

TeamStanding& ReadyIndex::standingOf(TeamNumber team) {
    standings_.resize(std::max(standings_.size(), team + 1));
    return standings_[team];
}

void ReadyIndex::note(const Entry& entry, bool in) {
    Contenders& offers = groups_[entry.group];
    (entry.hasSlot ? offers.ready : offers.siteFull)
        .note(entry.team, standingOf(entry.team), entry.contender, in);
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
    entries.empty() ? void(bySite_.erase(site.value)) : void(bySite_[site.value] = std::move(entries));
}

void ReadyIndex::setStanding(TeamNumber team, const TeamStanding& standing) {
    if (const TeamStanding before = std::exchange(standingOf(team), standing); before != standing) {
        for (auto& [group, offers] : groups_) {
            offers.ready.rerank(team, before, standing);
            offers.siteFull.rerank(team, before, standing);
        }
    }
}

} // namespace headgate
