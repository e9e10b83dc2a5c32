#include "models/core/base/text.h"
#include "models/core/state/limits.h"
#include "models/core/state/state.h"

namespace headgate {

namespace {

void addTo(Load& total, const Load& part, int sign) {
    total.pending += sign * part.pending;
    total.queued += sign * part.queued;
    total.inProgress += sign * part.inProgress;
}

} // namespace

const Team* State::teamNamed(std::string_view name) const {
    const auto found = teamsByName_.find(foldCase(name));
    return found == teamsByName_.end() || teams_[found->second].sites == 0 ? nullptr : &teams_[found->second];
}

std::string State::teamNameFor(const std::string& site, const std::string& given,
                               const std::string& app) const {
    if (!given.empty()) {
        return given;
    }
    const Setting* derivation = setting({LimitKind::DerivedTeams});
    if (derivation && derivation->value == 0) {
        return foldCase(site);
    }
    return foldCase(app.empty() ? site.substr(0, site.find('/')) : app);
}

void State::leaveTeam(SiteId site) {
    const auto found = memberships_.find(site.value);
    if (found == memberships_.end()) {
        return;
    }
    Team& team = teams_[found->second.team];
    --team.sites;
    team.chosenBy -= found->second.chosen ? 1 : 0;
    if (queues().contains(site)) {
        addTo(team.load, load(site), -1);
        unsettledTeams_.push_back(found->second.team);
    }
    memberships_.erase(found);
}

void State::joinTeam(const Site& site, const Instance* instance) {
    leaveTeam(site.id);
    const App* app = instance ? find(instance->app) : nullptr;
    const std::string name = teamNameFor(site.name, site.team, app ? app->name : "");
    const auto [known, unseen] = teamsByName_.try_emplace(name, teams_.size());
    if (unseen) {
        teams_.push_back({name});
    }
    Team& team = teams_[known->second];
    memberships_[site.id.value] = {known->second, !site.team.empty()};
    ++team.sites;
    team.chosenBy += site.team.empty() ? 0 : 1;
    if (queues().contains(site.id)) {
        addTo(team.load, load(site.id), 1);
        unsettled_.insert(site.id);
    }
}

void State::regroup(const Site* before, const Site* after) {
    if (!after) {
        leaveTeam(before->id);
    } else if (!before || before->name != after->name || before->team != after->team) {
        joinTeam(*after, find(Instance::idOf(after->id)));
    }
}

void State::regroup(const Instance* before, const Instance* after) {
    if (const Site* site = find((after ? after : before)->site());
        site && (!before || !after || before->app != after->app)) {
        joinTeam(*site, after);
    }
}

void State::regroup(const Setting* before, const Setting* after) {
    if ((after ? after : before)->limitKind == LimitKind::DerivedTeams) {
        for (const auto& [id, site] : all<Site>()) {
            joinTeam(site, find(Instance::idOf(id)));
        }
    }
}

} // namespace headgate
