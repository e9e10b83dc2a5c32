#pragma once

#include "models/qt/tables/cell.h"

namespace headgate {

/// How an environment stands, the worst first.
enum class Standing { Failed, Behind, OnItsWay, AsWanted, Nothing };

constexpr auto enumNames(Standing) {
    return spelled("failed", "behind", "on its way", "as wanted", "not deployed");
}

Standing standingOf(const State& state, const Environment& environment);
Tone toneOf(Standing standing);

/// Which environments the fleet's table lists, and its map lights up.
struct FleetFilter {
    enum class Show { All, Production, Behind };

    std::string
        text; ///< In lower case: part of a site, branch, subject or author, a commit's start, or a team.
    Show show = Show::All;

    /// A site with no production environment has only its name and its team.
    [[nodiscard]] bool matches(const State& state, const Site& site, const Environment* environment) const;
};

/// Every site's production, by team.
struct FleetMap {
    static constexpr std::size_t mostCommits = 3;
    /// A square has the index of one of `commits`, or one of these.
    static constexpr std::uint8_t otherCommit = mostCommits;
    static constexpr std::uint8_t unknownCommit = mostCommits + 1;

    struct Square {
        SiteId site;
        Id<Environment> environment; ///< This is 0 if nothing was ever requested there.
        Standing standing = Standing::Nothing;
        std::uint8_t commit = unknownCommit;
        bool matches = true;

        bool operator==(const Square&) const = default;
    };

    struct Group {
        std::string name;
        int first = 0;
        int count = 0;

        bool operator==(const Group&) const = default;
    };

    std::vector<Square> squares;
    std::vector<Group> groups;
    /// These are the commonest live commits that several sites share. One keeps its place, and so its colour,
    /// for as long as it is among them. A free place is empty.
    std::array<std::string, mostCommits> commits;
    std::array<int, mostCommits + 2> byCommit{};
    std::array<int, allOf<Standing>().size()> byStanding{};

    bool operator==(const FleetMap&) const = default;
};

/// `shown` are the commits of the map that this one replaces.
FleetMap mapFleet(const State& state, const FleetFilter& filter,
                  const std::array<std::string, FleetMap::mostCommits>& shown);

} // namespace headgate
