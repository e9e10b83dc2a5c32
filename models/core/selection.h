#pragma once

#include "models/core/state.h"

namespace headgate {

/// Which builds a list shows, or a bulk action takes.
struct BuildFilter {
    enum class Phase { Any, Unfinished, Waiting, InProgress, Finished };

    std::optional<SiteId> site;
    Phase phase = Phase::Any;
    std::optional<BuildState> state;
    std::optional<Source> source;
    std::string text; ///< In lower case. Part of a site or branch, the start of a commit, or an id.

    /// From words as people give them. An empty `state` matches any.
    static Result<BuildFilter> of(const State& all, const std::optional<std::string>& site,
                                  std::string_view state, std::optional<Source> source);

    /// Takes a state's name, or "waiting", "in-progress", "unfinished" or "finished".
    Result<> setState(std::string_view name);

    [[nodiscard]] bool matches(const State& all, const Build& build) const;
    [[nodiscard]] bool mayMatchFinished() const;

    bool operator==(const BuildFilter&) const = default;
};

/// The state of the builds that a command takes when a filter names none.
template <class Kind>
inline constexpr std::string_view usualTargetsOf = "waiting";
template <>
inline constexpr std::string_view usualTargetsOf<struct Retry> = "error";
template <>
inline constexpr std::string_view usualTargetsOf<struct ReleaseSlot> = "in-progress";
/// Of finished builds, a filter selects only the latest so many.
constexpr int mostFinishedSelected = 1000;

/// Whether `text` holds `folded`, which is in lower case, in any case.
bool containsFolded(std::string_view text, std::string_view folded);

} // namespace headgate
