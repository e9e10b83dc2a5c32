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

    /// Takes a state's name, or "waiting", "in-progress", "unfinished" or "finished".
    Result<> setState(std::string_view name);

    [[nodiscard]] bool matches(const State& all, const Build& build) const;
    [[nodiscard]] bool mayMatchFinished() const;

    bool operator==(const BuildFilter&) const = default;
};

/// Whether `text` holds `folded`, which is in lower case, in any case.
bool containsFolded(std::string_view text, std::string_view folded);

} // namespace headgate
