#pragma once

#include "models/core/commands/commands.h"
#include "models/core/state/state.h"

#include <functional>

namespace headgate {

/// Which builds a list shows, or a bulk action takes.
struct BuildFilter {
    enum class Phase {
        Any,
        Unfinished,
        Waiting,
        InProgress,
        Finished,
        Ran,  ///< The build started and has finished. Usage counts these builds.
        Slow, ///< It succeeded, and took twice its usual time.
    };

    std::optional<SiteId> site;
    Phase phase = Phase::Any;
    std::optional<BuildState> state;
    std::optional<Source> source;
    /// This lower-case text matches part of a site, a branch or an error, the start of a commit, or an id.
    std::string text;
    std::optional<std::vector<SiteId>> sites; ///< This is a sorted list of sites, such as those of a team.
    std::optional<Time> from; ///< When it was requested or, for those that ran, when it ended.
    std::optional<Time> until;
    std::optional<Id<Token>> submitter;
    std::optional<bool> bulk; ///< Whether its source stands behind a gate.
    bool readsLogs = true;    ///< Whether `text` may match the line of a log that an error quotes.

    /// Makes a filter from criteria as people give them. Without a state they mean `usualState` or, if that
    /// is empty, any state. `removedSite` is the history's id for a site that is no longer in the State.
    static Result<BuildFilter> of(const State& all, const BuildCriteria& criteria,
                                  std::string_view usualState = {}, std::optional<SiteId> removedSite = {});

    /// Takes a state's name, or "waiting", "in-progress", "unfinished", "finished", "ran" or "slow".
    Result<> setState(std::string_view name);

    [[nodiscard]] bool matches(const State& all, const Build& build) const;
    [[nodiscard]] bool mayMatchFinished() const;
    /// Returns the names of the sources that match, or nothing if all do.
    [[nodiscard]] std::optional<std::vector<std::string>> sourceNames() const;

    bool operator==(const BuildFilter&) const = default;
};

/// Returns a team's sites in order. It looks at every site.
std::vector<SiteId> sitesOfTeam(const State& state, const Team& team);

/// The state of the builds that a command takes when a filter names none.
template <class Kind>
inline constexpr std::string_view usualTargetsOf = "waiting";
template <>
inline constexpr std::string_view usualTargetsOf<struct Retry> = "error";
template <>
inline constexpr std::string_view usualTargetsOf<struct ReleaseSlot> = "in-progress";
/// One command changes at most this many builds at once. A filter also takes at most this many
/// finished builds, the latest.
constexpr int mostAtOnce = 1000;

/// Visits the unfinished builds that match, newest first and below `before`, until `visit` returns false.
/// It looks only where they can be, so a filter for a quiet site costs nothing beside a long backlog.
void visitUnfinished(const State& state, const BuildFilter& filter, std::optional<BuildId> before,
                     const std::function<bool(const Build&)>& visit);

/// Whether `text` holds `folded`, which is in lower case, in any case.
bool containsFolded(std::string_view text, std::string_view folded);

} // namespace headgate
