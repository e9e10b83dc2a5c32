#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// What is compared of a build that has ended. It is small, because there may be tens of thousands.
struct EndedBuild {
    BuildId id;
    SiteId site;
    std::string siteName;
    std::string branch;
    std::string commit;
    std::string backend;
    int inputs = 0;
    Time startedAt;
    Time finishedAt;
    Id<Cause> cause;
    std::string message;
};

/// The failures of some span, oldest first, with successful builds to compare those of each cause with.
struct FailureHistory {
    static constexpr int mostFailures = 50'000;
    static constexpr int mostCompared =
        20; ///< Only the commonest causes are compared with successful builds.

    std::vector<EndedBuild> failures;
    std::map<Id<Cause>, std::vector<EndedBuild>> successes;

    struct Span {
        Id<Cause> cause;
        Time first;
        Time last;
    };

    /// Returns the times in which the successes are to be sought.
    [[nodiscard]] std::vector<Span> spansToCompare() const;
};

/// The kinds are listed from the most telling to the least.
enum class SharedKind { Variable, Commit, Backend, Team, Site, Time };

constexpr auto enumNames(SharedKind) {
    return spelled("variable", "commit", "backend", "team", "site", "time");
}

/// Something that the failures of a cause have in common, and the successful builds of that time have not.
struct SharedTrait {
    SharedKind kind = SharedKind::Time;
    std::string value;
    std::string text;
    std::size_t successes = 0; ///< So many of those successful builds have it all the same.
};

struct CauseView {
    Id<Cause> id;
    std::string line;                      ///< This is the line of its latest failure.
    std::string pattern;                   ///< This is the line with "…" wherever its failures differ.
    std::vector<const EndedBuild*> builds; ///< They point into the history, oldest first.
    std::size_t sites = 0;
    std::size_t teams = 0;
    std::size_t failing = 0;         ///< So many sites still fail by it.
    bool isNew = false;              ///< The week before its first failure here did not see it.
    std::vector<SharedTrait> shared; ///< There is at least one, and the most telling comes first.
    std::string evidence;
    CauseRetry retry;
    std::optional<BuildId> failedTrial;

    /// Sums it up, as in "20 builds of 20 sites, in 9 teams".
    [[nodiscard]] std::string describeExtent() const;
    /// Says how an order to retry it stands. The text is empty if there has been none.
    [[nodiscard]] std::string describeRetry() const;
};

/// Groups failures by cause. Those by which the most sites still fail come first, and then the commonest.
std::vector<CauseView> causesOf(const State& state, const FailureHistory& history,
                                const Scope& confinement = {}, bool readsLogs = true);

} // namespace headgate
