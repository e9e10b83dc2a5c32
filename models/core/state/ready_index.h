#pragma once

#include "models/core/state/site_queue.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <map>

namespace headgate {

/// A team, by its place in the state's list of them. It means nothing outside one State.
using TeamNumber = std::size_t;

/// A site's best build for one kind of work, ranked against those of other sites; the least goes first.
struct Contender {
    Tier tier = Tier::Interactive;
    int teamInProgress = 0; ///< This count is filled in only where teams are compared.
    /// This is below 0 for a build that was moved to the front of its team. Where teams are compared it is 0.
    std::int64_t placeInTeam = 0;
    int siteInProgress = 0;
    std::int64_t turn = 0;
    std::int64_t since = 0;
    BuildId id;
    /// A draft that was taken back may have given the same id to another site, whose entry is still here.
    SiteId site;

    auto operator<=>(const Contender&) const = default;
};

/// Builds that are held or let through together: those of one back end behind one gate, or behind none.
struct StartGroup {
    std::string backend;
    std::optional<Gate> gate;
    bool republishes = false;

    auto operator<=>(const StartGroup&) const = default;
};

struct TeamStanding {
    int inProgress = 0;
    bool blocked = false;
    bool held = false; ///< It is blocked by more than its cap, so it cannot even publish a kept deploy.

    bool operator==(const TeamStanding&) const = default;
};

/// Ranks contenders within their teams, and teams by their best contender. So a start moves only one team,
/// however many sites it has.
class ContenderLine {
public:
    void note(TeamNumber team, const Contender& contender, bool in);
    /// Puts a team in its place among the others, after its contenders or its standing have changed.
    void rank(TeamNumber team, const TeamStanding& standing);

    // These leave out the teams that are blocked.
    [[nodiscard]] bool empty() const { return heads_.empty(); }

    [[nodiscard]] const Contender& front() const { return heads_.begin()->first; }

    /// Visits the contenders, beginning with the best team's, until `visit` returns false.
    template <class Visit>
    void forEach(Visit visit) const {
        for (const auto& [head, team] : heads_) {
            for (Contender contender : byTeam_.at(team).contenders) {
                contender.teamInProgress = head.teamInProgress;
                contender.placeInTeam = 0;
                if (!visit(contender)) {
                    return;
                }
            }
        }
    }

private:
    struct OfTeam {
        SharedSet<Contender> contenders;
        std::optional<Contender> head; ///< This is the team's entry in `heads_`, if it has one.
    };

    boost::unordered_flat_map<TeamNumber, OfTeam> byTeam_;
    SharedSet<std::pair<Contender, TeamNumber>> heads_;
};

/// Every site's contenders, by group. Choosing a build looks only at the head of each group, so a closed
/// gate, a full site or a capped team costs nothing however much waits behind it.
class ReadyIndex {
public:
    struct Entry {
        StartGroup group;
        Contender contender;
        /// Without a slot of its site, a bulk build can only age, and an interactive one can
        /// only be lent a builder.
        bool hasSlot = true;
        TeamNumber team = 0;

        bool operator==(const Entry&) const = default;
    };

    using Entries = boost::container::small_vector<Entry, 1>;

    struct Contenders {
        ContenderLine ready;
        ContenderLine siteFull;
    };

    void replace(SiteId site, Entries entries);
    void setStanding(TeamNumber team, const TeamStanding& standing);
    /// Ranks each changed team once. Call this after replace() and setStanding(), before the groups are read.
    void rank();

    [[nodiscard]] const std::map<StartGroup, Contenders>& groups() const { return groups_; }

private:
    TeamStanding& standingOf(TeamNumber team);
    void note(const Entry& entry, bool in);
    void markMoved(TeamNumber team);

    std::map<StartGroup, Contenders> groups_;
    boost::unordered_flat_map<std::int64_t, Entries> bySite_;
    std::vector<TeamStanding> standings_;
    std::vector<TeamNumber> moved_;
};

} // namespace headgate
